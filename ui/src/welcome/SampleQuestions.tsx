import type { ThreadSummary } from "../api/generated";
import { useFolderCall } from "../api/useFolderCall";
import { QUESTION } from "../bisect/words";
import { useAuthorsShown } from "../blame/store";
import { WHY } from "../blame/words";
import { Button } from "../parts/components/Button";
import { showFile } from "../parts/files/store";
import { showBisect } from "../time-machine/TimeMachine";
import styles from "./Welcome.module.css";

const CHECK = "sh shopping-list.sh | grep eggs";
const README = "README.md";
/** The one that the second turn adds to it. */
const ADDED_LINE = 8;
/** `CHECK` fails once both are gone. */
const RECIPES_WITH_EGGS = ["recipes/omelette.md", "recipes/pancakes.md"];

/** The questions that the sample's history can answer, for as long as its files raise them. */
export function SampleQuestions({ thread }: { thread: ThreadSummary }) {
  const paths = [README, ...RECIPES_WITH_EGGS];
  const { result } = useFolderCall(thread.folder, "file/resolve", { threadId: thread.id, paths });
  if (!result) return null;
  const [readme, ...recipes] = result.paths;
  const isBroken = !recipes.some(Boolean);
  if (!readme && !isBroken) return null;

  function showAuthors() {
    useAuthorsShown.setState({ viewer: true });
    showFile(thread.id, README, ADDED_LINE);
  }

  return (
    <div className={styles.questions}>
      {isBroken ? "The list has no eggs now." : "You can also ask:"}
      {isBroken && (
        <Button small onClick={() => showBisect(thread, CHECK)}>
          {QUESTION}
        </Button>
      )}
      {readme && (
        <Button small onClick={showAuthors}>
          {WHY}
        </Button>
      )}
    </div>
  );
}

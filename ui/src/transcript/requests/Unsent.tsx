import { PenLine } from "lucide-react";
import type { RequestId, ThreadId } from "../../api/generated";
import { Button } from "../../parts/components/Button";
import { useKept } from "../../parts/drafts/kept";
import { appendParagraph } from "../../parts/drafts/store";
import { focusComposer } from "../../parts/lib/focus";
import { Remark } from "../Remark";
import { keyOfRequest } from "./useRequest";

/** A denial's words, or the answers to questions. */
type Entered = string | Record<number, { typed: string }>;

/** What the user had typed into a request when it closed without it, as by Stop. */
export function Unsent({ threadId, requestId }: { threadId: ThreadId; requestId: RequestId }) {
  const [entered, , forget] = useKept<Entered>(keyOfRequest(threadId, requestId), "");
  const typed = typeof entered === "string" ? [entered] : Object.values(entered).map(({ typed }) => typed);
  const text = typed.filter((words) => words.trim()).join("\n");
  if (!text) return null;

  function use() {
    appendParagraph(threadId, text);
    forget();
    focusComposer();
  }

  return (
    <Remark icon={PenLine}>
      Your answer was not sent: <q dir="auto">{text}</q>{" "}
      <Button small onClick={use}>
        Put it in the composer
      </Button>
    </Remark>
  );
}

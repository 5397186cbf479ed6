import { FolderOpen, Play, Server } from "lucide-react";
import icon from "../../../icons/icon.svg";
import { call } from "../api/calls";
import { LOCAL } from "../api/computers";
import { isLinkError } from "../api/errors";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { startNewThread, startOnNewComputer } from "../new-thread/NewThreadDialog";
import { Button } from "../parts/components/Button";
import { Refusal } from "../parts/refusals/Refusal";
import { selectNewThread } from "../parts/threads/store";
import { startTour } from "./SampleHint";
import styles from "./Welcome.module.css";

export function Welcome() {
  const sample = useCall("sample/read", { computer: LOCAL });
  const creating = useAction();
  // Drawn whole, so that the buttons do not move when the scripts arrive.
  if (!sample.result && !sample.error) return null;

  async function createSample() {
    const { id } = await call("sample/create", { computer: LOCAL });
    startTour(id);
    await selectNewThread(id);
  }

  return (
    <div className={styles.scroller}>
      <div className={styles.welcome}>
        <header>
          <img src={icon} alt="" />
          <h1>Let an agent try, and take it back</h1>
          <p>
            Respool checkpoints your folder around every turn, and takes the conversation and the files back to any
            reply.
          </p>
        </header>
        <section className={styles.way}>
          <div>
            <h2>Work on your own project</h2>
            <p>Any folder will do. A rewind never touches your git history.</p>
          </div>
          <Button look="primary" icon={FolderOpen} onClick={() => startNewThread()}>
            Open a folder
          </Button>
        </section>
        <section className={styles.way}>
          <div>
            <h2>Work on another computer</h2>
            <p>Over your own ssh. Its threads go on while this one sleeps.</p>
          </div>
          <Button icon={Server} onClick={startOnNewComputer}>
            Add a computer
          </Button>
        </section>
        <section className={styles.way}>
          <div>
            <h2>See a rewind in a minute</h2>
            <p>Makes a small project and runs these scripts in it. No account needed.</p>
          </div>
          <Button icon={Play} busy={creating.busy} disabled={!sample.result} onClick={() => creating.run(createSample)}>
            Try the sample project
          </Button>
          {sample.error && !isLinkError(sample.error) && <Refusal error={sample.error} onRetry={sample.reload} />}
          {creating.error && <Refusal error={creating.error} />}
          <ol className={styles.scripts}>
            {sample.result?.prompts.map((prompt) => (
              <li key={prompt}>
                <pre>{prompt}</pre>
              </li>
            ))}
          </ol>
        </section>
      </div>
    </div>
  );
}

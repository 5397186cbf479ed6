import { useRef, useState } from "react";
import type { ComputerId } from "../api/backend";
import { call, type Result } from "../api/calls";
import { useAction } from "../api/useAction";
import { useCall } from "../api/useCall";
import { AGENTS } from "../parts/agents/kinds";
import { Button } from "../parts/components/Button";
import { Waiting } from "../parts/components/Spinner";
import { WithCode } from "../parts/components/WithCode";
import { capitalize, folderName, formatRecentTime } from "../parts/lib/format";
import { spellOutInvisible } from "../parts/lib/invisible";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./Settings.module.css";

type Grant = Result<"grant/list">["grants"][number];

/** What agents may always do, by project. Shell asks for nothing, so its grants are the commands of `respool.toml`. */
export function Grants({ computer }: { computer: ComputerId }) {
  const { result, error, reload } = useCall("grant/list", { computer });
  const removal = useAction();
  // A removed one keeps its place, so that no other moves under the pointer.
  const [removed, setRemoved] = useState<Grant["id"][]>([]);
  const list = useRef<HTMLDivElement>(null);
  if (error) return <Refusal error={error} onRetry={reload} />;
  if (!result) return <Waiting>Reading…</Waiting>;

  async function remove({ id }: Grant) {
    await call("grant/remove", { computer, grantId: id });
    setRemoved([...removed, id]);
    list.current?.focus({ preventScroll: true });
  }

  const folders = [...new Set(result.grants.map(({ folder }) => folder))].sort();
  return (
    <div ref={list} className={styles.grants} tabIndex={-1}>
      {removal.error && <Refusal error={removal.error} />}
      {folders.length === 0 && (
        <p>
          Nothing yet. To add something, choose “Always allow in this project” when an agent asks, or approve a command
          from respool.toml.
        </p>
      )}
      {folders.map((folder) => (
        <section key={folder} aria-label={folder}>
          <h3 dir="auto">{folderName(folder)}</h3>
          <small>{folder}</small>
          <ul className={styles.granted}>
            {result.grants
              .filter((grant) => grant.folder === folder)
              .map((grant) => (
                <li key={grant.id} data-removed={removed.includes(grant.id)}>
                  <div>
                    <p>
                      <Covers grant={grant} />
                    </p>
                    <small>
                      {grant.agent === "shell" ? "Project command" : AGENTS[grant.agent].name} ·{" "}
                      {formatRecentTime(grant.at)}
                    </small>
                  </div>
                  <small role="status">{removed.includes(grant.id) && "Removed"}</small>
                  {!removed.includes(grant.id) && (
                    <Button
                      small
                      aria-label={`Remove ${grant.covers}`}
                      onClick={() => removal.run(() => remove(grant))}
                    >
                      Remove
                    </Button>
                  )}
                </li>
              ))}
          </ul>
        </section>
      ))}
    </div>
  );
}

/** A project's command is shown word for word, with any backticks of its own. */
function Covers({ grant: { agent, covers } }: { grant: Grant }) {
  const [start, end] = [covers.indexOf("`"), covers.lastIndexOf("`")];
  if (agent !== "shell" || start === end) return <WithCode text={capitalize(covers)} />;
  return (
    <>
      {covers.slice(0, start)}
      <code>{spellOutInvisible(covers.slice(start + 1, end))}</code>
      {covers.slice(end + 1)}
    </>
  );
}

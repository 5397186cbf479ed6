import type { ReactNode } from "react";
import type { FileChange, FilePlan } from "../api/generated";
import { Button } from "../parts/components/Button";
import { PathList, SkippedList } from "../parts/components/PathList";
import { Counts, countChanges } from "../parts/diff/Counts";
import { count } from "../parts/lib/format";
import { BackgroundWork } from "./BackgroundWork";
import { Collisions } from "./Collisions";
import { type Direction, linesOf, showPlanDiff } from "./directions";
import styles from "./Effects.module.css";
import { Group } from "./Group";
import { foldersToName } from "./plan";
import { offered, withTicks } from "./selection";
import type { Planning } from "./usePlan";

interface Props {
  plan: FilePlan & { editedSince?: string[] };
  planning: Planning;
  direction: Direction;
  /** Whether files can be unticked. */
  ticks: boolean;
  /** Further groups. */
  children?: ReactNode;
}

/** Everything that a plan touches, with what needs an answer, and then what would be missed most, at the top. */
export function Effects({ plan, planning, direction, ticks, children }: Props) {
  const { skipped, editedSince = [], span } = plan;
  const folders = foldersToName(plan);
  // To an undo, what the move itself wrote is no edit, though no turn made it.
  const edited = plan.editedSince && new Set(editedSince);
  const selection = offered(plan, planning.selection);
  const { files, unticked } = selection;
  const planned = new Set(plan.files.map(({ path }) => path));
  const ticked = files.filter(({ path }) => !unticked.has(path));
  const tick = (paths: string[], on: boolean) => planning.select(withTicks(selection, paths, on));
  const plain = (paths: string[]) => <PathList rows={paths.map((path) => ({ path }))} />;

  const row = (file: FileChange) => ({
    path: file.path,
    before: ticks && (
      <input
        type="checkbox"
        aria-label={file.path}
        checked={!unticked.has(file.path)}
        onChange={(event) => tick([file.path], event.target.checked)}
      />
    ),
    onOpen:
      span && planned.has(file.path) ? () => showPlanDiff(planning.computer, direction, span, file.path) : undefined,
    detail: unticked.has(file.path) ? (
      "stays as it is"
    ) : (
      <Change file={file} direction={direction} isEdited={file.outsideTurns && edited?.has(file.path) !== false} />
    ),
  });
  const title = (
    <>
      {direction.heading}: <Counts changes={countChanges(ticked.map((file) => linesOf(direction, file)))} />
    </>
  );
  const tickAll = ticks && files.length > 1 && (
    <Button
      small
      look="link"
      onClick={() =>
        tick(
          files.map(({ path }) => path),
          unticked.size > 0,
        )
      }
    >
      {unticked.size > 0 ? "Tick all" : "Untick all"}
    </Button>
  );

  return (
    <div className={styles.effects}>
      <Group title="These collide with other edits. Choose for each" size={selection.collisions.length}>
        <Collisions selection={selection} planning={planning} direction={direction} />
      </Group>
      <BackgroundWork plan={plan} stops={planning.stops} onStop={planning.setStop} />
      <Group title="Edited since" size={editedSince.length}>
        {plain(editedSince)}
      </Group>
      <Group title={title} size={files.length} action={tickAll}>
        <PathList rows={files.map(row)} />
      </Group>
      <Group
        title={`${count(folders.length, "folder")} made, removed or given other permissions`}
        size={folders.length}
      >
        {plain(folders)}
      </Group>
      <Group title={direction.leftOut ?? "Left as it is"} size={skipped.length}>
        <SkippedList skipped={skipped} />
      </Group>
      {children}
    </div>
  );
}

function Change({ file, direction, isEdited }: { file: FileChange; direction: Direction; isEdited: boolean }) {
  return (
    <span className={styles.change}>
      {isEdited && (
        <span className={styles.outside} title="An edit that no turn made, such as your own, goes back too">
          edited, not by a turn
        </span>
      )}
      <Counts changes={linesOf(direction, file)} />
      <span className={styles.action}>{direction.actions[file.action]}</span>
    </span>
  );
}

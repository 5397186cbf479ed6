import { LOCAL } from "../api/computers";
import { OrphanedDrafts } from "../composer/OrphanedDrafts";
import { LinkNotice } from "../computers/LinkNotice";
import { Boundary } from "../parts/components/Boundary";
import { Callout } from "../parts/components/Callout";
import { Dialogs } from "../parts/overlays/dialogs";
import { Toaster } from "../parts/overlays/toast";
import { Refusal } from "../parts/refusals/Refusal";
import { refreshThreads, useSelectedThread, useThreads } from "../parts/threads/store";
import { Sidebar } from "../sidebar/Sidebar";
import { Welcome } from "../welcome/Welcome";
import styles from "./App.module.css";
import { ThreadView } from "./ThreadView";

const CANNOT_SHOW = "Respool could not draw this thread. Nothing is lost: open another thread, then this one again.";

export function App() {
  const errors = useThreads((state) => state.errors);
  const empty = useThreads(({ threads }) => threads?.length === 0);
  const selected = useSelectedThread();
  return (
    <>
      <div className={styles.app}>
        <Sidebar />
        <main className={styles.main}>
          <div className={styles.notices}>
            {errors.map(({ computer, error }) => (
              <Refusal key={computer} error={error} onRetry={() => refreshThreads(computer)} />
            ))}
            <OrphanedDrafts />
            {!selected && <LinkNotice computer={LOCAL} />}
          </div>
          <Boundary key={selected?.id} fallback={<Callout tone="error">{CANNOT_SHOW}</Callout>}>
            {selected && <ThreadView summary={selected} />}
            {empty && <Welcome />}
          </Boundary>
        </main>
      </div>
      <Toaster />
      <Dialogs />
    </>
  );
}

import { Plus, Search, Settings, SquarePen } from "lucide-react";
import { useMemo } from "react";
import icon from "../../../icons/icon.svg";
import { useKeyLabel } from "../actions/bindings";
import { IconButton } from "../components/Button";
import { startNewThread } from "../new-thread/NewThreadDialog";
import { showPalette } from "../palette/Palette";
import { showSettings } from "../settings/SettingsDialog";
import { useSelectedThread, useThreads } from "../threads/store";
import { groupByProject } from "./projects";
import styles from "./Sidebar.module.css";
import { ThreadRow } from "./ThreadRow";

export function Sidebar() {
  const { threads } = useThreads();
  const selected = useSelectedThread();
  const projects = useMemo(() => groupByProject(threads ?? []), [threads]);
  return (
    <nav className={styles.sidebar} aria-label="Threads">
      <p className={styles.brand}>
        <img src={icon} alt="" />
        Respool
      </p>
      <button type="button" className={styles.row} onClick={() => startNewThread(selected?.folder)}>
        <SquarePen />
        New thread
      </button>
      <button type="button" className={styles.row} title={useKeyLabel("window.palette")} onClick={showPalette}>
        <Search />
        Search
      </button>
      <div className={styles.projects}>
        {projects.map(({ folder, name, rows }) => (
          <section key={folder}>
            <header className={styles.project}>
              <h2 className="one-line" title={folder}>
                {name}
              </h2>
              <IconButton icon={Plus} label={`Add a thread to ${name}`} onClick={() => startNewThread(folder)} />
            </header>
            <ul className={styles.threads}>
              {rows.map(({ thread, depth }) => (
                <ThreadRow key={thread.id} thread={thread} depth={depth} selected={thread.id === selected?.id} />
              ))}
            </ul>
          </section>
        ))}
      </div>
      <button type="button" className={styles.row} onClick={() => showSettings()}>
        <Settings />
        Settings
      </button>
    </nav>
  );
}

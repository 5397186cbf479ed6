import { CircleHelp, PanelLeftClose, PanelLeftOpen, Search, Settings, SquarePen } from "lucide-react";
import icon from "../../../icons/icon.svg";
import { showHelp } from "../help/HelpDialog";
import { showPalette } from "../palette/Palette";
import { useKeyLabel } from "../parts/actions/bindings";
import { IconButton } from "../parts/components/Button";
import { ToastDock } from "../parts/overlays/toast";
import { Pane } from "../parts/panes/Pane";
import { selectedThread } from "../parts/threads/store";
import { showSettings } from "../settings/SettingsDialog";
import { AwayComputers } from "./AwayComputers";
import { startThreadBeside } from "./actions";
import styles from "./Sidebar.module.css";
import { toggleSidebar, useSidebar } from "./store";
import { ThreadList } from "./ThreadList";
import { WaitingCount } from "./WaitingCount";

const HANDLE = { label: "Width of the sidebar", edge: "right" } as const;

const startThread = () => startThreadBeside(selectedThread());

export function Sidebar() {
  const { hidden } = useSidebar();
  const key = useKeyLabel("window.sidebar");
  const label = hidden ? "Show the sidebar" : "Hide the sidebar";
  return (
    <Pane
      as="nav"
      name="sidebar"
      handle={hidden ? undefined : HANDLE}
      className={hidden ? styles.rail : styles.sidebar}
      aria-label="Threads"
    >
      <div className={styles.top}>
        {!hidden && (
          <>
            <p className={styles.brand}>
              <img src={icon} alt="" />
              Respool
            </p>
            <WaitingCount />
          </>
        )}
        <IconButton
          icon={hidden ? PanelLeftOpen : PanelLeftClose}
          label={label}
          title={key ? `${label} (${key})` : label}
          onClick={toggleSidebar}
        />
      </div>
      {hidden ? <Rail /> : <Contents />}
    </Pane>
  );
}

function Contents() {
  return (
    <>
      <button type="button" className={styles.row} onClick={startThread}>
        <SquarePen />
        New thread
      </button>
      <button type="button" className={styles.row} title={useKeyLabel("window.palette")} onClick={showPalette}>
        <Search />
        Search
      </button>
      <ThreadList />
      <ToastDock />
      <AwayComputers />
      <div className={styles.foot}>
        <button type="button" className={styles.row} onClick={() => showSettings()}>
          <Settings />
          Settings
        </button>
        <IconButton icon={CircleHelp} label="Help" onClick={showHelp} />
      </div>
    </>
  );
}

/** What stays of a hidden sidebar. */
function Rail() {
  return (
    <>
      <IconButton icon={SquarePen} label="New thread" onClick={startThread} />
      <IconButton icon={Search} label="Search" onClick={showPalette} />
      <WaitingCount />
      <div className={styles.foot}>
        <IconButton icon={Settings} label="Settings" onClick={() => showSettings()} />
      </div>
    </>
  );
}

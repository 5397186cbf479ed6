import { CircleHelp, Search, Settings, SquarePen } from "lucide-react";
import icon from "../../../icons/icon.svg";
import { showHelp } from "../help/HelpDialog";
import { showPalette } from "../palette/Palette";
import { useKeyLabel } from "../parts/actions/bindings";
import { IconButton } from "../parts/components/Button";
import { selectedThread } from "../parts/threads/store";
import { showSettings } from "../settings/SettingsDialog";
import { AwayComputers } from "./AwayComputers";
import { startThreadBeside } from "./actions";
import styles from "./Sidebar.module.css";
import { ThreadList } from "./ThreadList";

export function Sidebar() {
  return (
    <nav className={styles.sidebar} aria-label="Threads">
      <p className={styles.brand}>
        <img src={icon} alt="" />
        Respool
      </p>
      <button type="button" className={styles.row} onClick={() => startThreadBeside(selectedThread())}>
        <SquarePen />
        New thread
      </button>
      <button type="button" className={styles.row} title={useKeyLabel("window.palette")} onClick={showPalette}>
        <Search />
        Search
      </button>
      <ThreadList />
      <AwayComputers />
      <div className={styles.foot}>
        <button type="button" className={styles.row} onClick={() => showSettings()}>
          <Settings />
          Settings
        </button>
        <IconButton icon={CircleHelp} label="Help" onClick={showHelp} />
      </div>
    </nav>
  );
}

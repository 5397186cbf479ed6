import { KeyRound, ServerOff } from "lucide-react";
import { useComputers } from "../api/computers";
import { showConnection } from "../computers/ConnectionDialog";
import { linkInShort } from "../computers/words";
import styles from "./Sidebar.module.css";

/** A line for each computer that is not connected, which opens why, or what ssh asks. */
export function AwayComputers() {
  const { computers } = useComputers();
  // Alone, this computer has its notice in view wherever the user is.
  if (computers.length < 2) return null;
  return computers.map(
    (computer) =>
      computer.link.state !== "connected" && (
        <button
          key={computer.id}
          type="button"
          className={`${styles.row} ${styles.away}`}
          data-asks={computer.question !== null}
          title={`${computer.name}: ${linkInShort(computer)}`}
          onClick={() => showConnection(computer.id)}
        >
          {computer.question ? <KeyRound /> : <ServerOff />}
          <bdi className="one-line">{computer.name}</bdi> <small className="one-line">{linkInShort(computer)}</small>
        </button>
      ),
  );
}

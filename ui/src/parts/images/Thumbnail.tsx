import { ImageOff, X } from "lucide-react";
import { useState } from "react";
import { once } from "../components/once";
import { Dialog } from "../overlays/Dialog";
import { showDialog } from "../overlays/dialogs";
import styles from "./images.module.css";

interface Props {
  name: string;
  /** A data URL. Absent while it is being read. */
  source?: string;
  /** Why it cannot be shown. */
  problem?: string;
  onRemove?: () => void;
}

export function Thumbnail({ name, source, problem, onRemove }: Props) {
  const [broken, setBroken] = useState(false);
  const failure = broken ? `${name} cannot be shown` : problem;
  return (
    <li className={styles.thumbnail} title={failure ?? name}>
      {failure ? (
        <ImageOff role="img" aria-label={failure} />
      ) : (
        source && (
          <button type="button" className={styles.picture} onClick={() => enlarge(name, source)}>
            <img src={source} alt={name} onError={() => setBroken(true)} />
          </button>
        )
      )}
      {onRemove && (
        <button type="button" className={styles.remove} aria-label={`Remove ${name}`} {...once({ onClick: onRemove })}>
          <X />
        </button>
      )}
    </li>
  );
}

export function enlarge(name: string, source: string) {
  showDialog((close) => (
    <Dialog title={name} size="wide" closeLabel="Close" onClose={close}>
      <img className={styles.whole} src={source} alt={name} />
    </Dialog>
  ));
}

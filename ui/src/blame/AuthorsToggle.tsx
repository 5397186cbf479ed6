import { Users } from "lucide-react";
import { useHandler } from "../parts/actions/registry";
import { Button } from "../parts/components/Button";
import styles from "./Authors.module.css";
import { WHY } from "./words";

/** For a pane's header, which must be a container: in a narrow one only the icon shows. */
export function AuthorsToggle({ shown, onChange }: { shown: boolean; onChange: (shown: boolean) => void }) {
  const toggle = () => onChange(!shown);
  useHandler("authors.toggle", toggle);
  return (
    <Button small look="quiet" icon={Users} aria-label="Authors" aria-pressed={shown} title={WHY} onClick={toggle}>
      <span className={styles.word}>Authors</span>
    </Button>
  );
}

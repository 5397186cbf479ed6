import { LoaderCircle } from "lucide-react";
import styles from "./Spinner.module.css";

export function Spinner() {
  return <LoaderCircle className={styles.spinner} />;
}

export function Waiting({ children }: { children: string }) {
  return (
    <p className={styles.waiting} role="status">
      <Spinner />
      {children}
    </p>
  );
}

import { useEffect } from "react";
import { refreshStorage, useStorage } from "../parts/checkpoints/store";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { folderName, formatBytes, formatNumber } from "../parts/lib/format";
import { Refusal } from "../parts/refusals/Refusal";
import styles from "./Settings.module.css";

export function DiskUse() {
  const { storage, error } = useStorage();
  useEffect(() => {
    refreshStorage();
  }, []);
  if (error) return <Refusal error={error} onRetry={refreshStorage} />;
  if (!storage) return <Waiting>Measuring…</Waiting>;

  return (
    <section className={styles.disk}>
      <h3>Checkpoints use {formatBytes(storage.totalBytes)}</h3>
      {storage.warning && <Callout tone="warning">{storage.warning}</Callout>}
      {storage.projects.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Project</th>
              <th title="Turns whose files can be gone back to">Turns</th>
              <th title="The files from just before each rewind, which no limit removes for 30 days">Saved states</th>
              <th>Space</th>
            </tr>
          </thead>
          <tbody>
            {storage.projects.map(({ folder, turns, savedStates, bytes }) => (
              <tr key={folder}>
                <td>
                  {folderName(folder)}
                  <p>{folder}</p>
                </td>
                <td>{formatNumber(turns)}</td>
                <td>{formatNumber(savedStates)}</td>
                <td>{formatBytes(bytes)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p>Kept in {storage.dataDirectory}</p>
    </section>
  );
}

import { useEffect } from "react";
import type { ComputerId } from "../api/backend";
import { refreshStorage, useStorage } from "../parts/checkpoints/store";
import { Callout } from "../parts/components/Callout";
import { Waiting } from "../parts/components/Spinner";
import { folderName, formatBytes, formatNumber } from "../parts/lib/format";
import { sentence } from "../parts/lib/sentence";
import { Refusal } from "../parts/refusals/Refusal";
import { withComputer } from "../parts/threads/place";
import styles from "./Settings.module.css";

export function DiskUse({ computer }: { computer: ComputerId }) {
  const { storage, error } = useStorage(computer);
  useEffect(() => {
    refreshStorage(computer);
  }, [computer]);
  if (error) return <Refusal error={error} onRetry={() => refreshStorage(computer)} />;
  if (!storage) return <Waiting>Measuring…</Waiting>;

  return (
    <section className={styles.disk}>
      <h3>Checkpoints use {formatBytes(storage.totalBytes)}</h3>
      {storage.warning && <Callout tone="warning">{sentence(storage.warning)}</Callout>}
      {storage.projects.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Project</th>
              <th title="Turns that still have checkpoints">Turns</th>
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
      <p>Kept in {withComputer(storage.dataDirectory, computer)}</p>
    </section>
  );
}

import type { ComputerId } from "../../api/backend";
import { LOCAL, nameOf } from "../../api/computers";
import { useAction } from "../../api/useAction";
import { Button } from "../components/Button";
import { withComputer } from "../threads/place";
import { openPort } from "./open";

/** A link for each port that a program listens on. */
export function PortLinks({ computer, ports }: { computer: ComputerId; ports: number[] }) {
  return ports.map((port) => <PortLink key={port} computer={computer} port={port} />);
}

function PortLink({ computer, port }: { computer: ComputerId; port: number }) {
  const { run, busy } = useAction();
  return (
    <Button
      small
      look="link"
      busy={busy}
      aria-label={withComputer(`Open port ${port}`, computer)}
      title={
        computer === LOCAL
          ? `Open localhost:${port} in the browser`
          : `Forward port ${port} of ${nameOf(computer)} to this computer, and open it in the browser`
      }
      onClick={() => run(() => openPort(computer, port))}
    >
      :{port}
    </Button>
  );
}

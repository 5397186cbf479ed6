import { Callout } from "../components/Callout";
import { sentence } from "../lib/sentence";

/** More would push the composer out of a small window. */
const MOST_SHOWN = 3;

/** Why files were not attached. */
export function Refusals({ refusals }: { refusals: string[] }) {
  if (refusals.length === 0) return null;
  return (
    <Callout tone="error" urgent>
      {[...new Set(refusals.slice(0, MOST_SHOWN))].map((refusal) => (
        <p key={refusal}>{sentence(refusal)}</p>
      ))}
      {refusals.length > MOST_SHOWN && <p>{refusals.length - MOST_SHOWN} more could not be attached either.</p>}
    </Callout>
  );
}

import { isLinkLost, toApiError } from "../../api/errors";
import { mayHaveHappened } from "../../api/failures";
import { Dialog } from "../overlays/Dialog";
import { showDialog } from "../overlays/dialogs";
import { showToast } from "../overlays/toast";
import { Refusal, STOPPED } from "./Refusal";

/** Runs an action that has no place of its own to be refused in. A refusal opens a dialog with this title. */
export async function attempt(failureTitle: string, action: () => Promise<unknown>) {
  try {
    await action();
  } catch (thrown) {
    const error = toApiError(thrown);
    if (error.data.code === "stopped") return showToast({ text: STOPPED });
    const lost = isLinkLost(error);
    showDialog((close) => {
      const retry = () => {
        close();
        attempt(failureTitle, action);
      };
      return (
        <Dialog
          title={mayHaveHappened(error) ? "The link dropped" : failureTitle}
          closeLabel="Close"
          confirm={lost ? undefined : { label: "Try again", run: retry }}
          onClose={close}
        >
          <Refusal error={error} />
        </Dialog>
      );
    });
  }
}

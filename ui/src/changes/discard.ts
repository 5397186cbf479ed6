import { call } from "../api/calls";
import { toApiError } from "../api/errors";
import type { DiscardParams } from "../api/generated";
import { spellOutPath } from "../parts/lib/invisible";
import { sentence } from "../parts/lib/sentence";
import { showToast } from "../parts/overlays/toast";
import { attempt } from "../parts/refusals/attempt";
import { redoEdit, versionToRedo } from "../rewind/redoEdit";

/** It does not ask first, since the file is saved before it is touched and the toast takes it back. */
export function discard(params: DiscardParams, reload: () => void): Promise<void> {
  const [{ threadId, hunks }, path] = [params, spellOutPath(params.path)];
  const what = hunks ? `a change in ${path}` : `the changes to ${path}`;
  return attempt(`Could not discard ${what}`, async () => {
    try {
      const { undo } = await call("changes/discard", params);
      if (!undo) return showToast({ text: `Nothing was discarded: ${path} no longer has that change.`, plain: true });
      const discarded = {
        label: `Before discarding ${what}`,
        version: await versionToRedo(threadId, undo),
      };
      const back = () => redoEdit(threadId, undo, `${path} is as it was before the discard.`, discarded);
      showToast({
        text: `Discarded ${what}.`,
        action: { label: "Undo", run: () => attempt("Could not undo that", () => back().then(reload)) },
      });
    } catch (thrown) {
      const { data, message } = toApiError(thrown);
      // Trying again would be refused again. The way out is the new diff.
      if (data.code !== "stalePreview") throw thrown;
      showToast({ text: sentence(message), plain: true });
    } finally {
      reload();
    }
  });
}

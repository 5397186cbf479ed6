import { useEffect, useEffectEvent, useState } from "react";
import { type FileDrag, listenToDrags, readDroppedFile } from "../api/backend";
import { LOCAL, nameOf } from "../api/computers";
import type { ThreadId } from "../api/generated";
import { computerOf } from "../api/threadIds";
import { addImages, appendToDraft } from "../parts/drafts/store";
import { mediaTypeOf, readAttachment } from "../parts/images/attachment";
import { pastedImages } from "../parts/images/clipboard";
import { focusComposer } from "../parts/lib/focus";
import { folderName } from "../parts/lib/format";

/**
 * The ways for files to get into a draft. A dropped file that cannot go as an image goes as its path, if the thread is
 * on this computer.
 */
export function useAttaching(threadId: ThreadId, takesImages: boolean, onError: (thrown: unknown) => void) {
  const computer = computerOf(threadId);
  const [dragging, setDragging] = useState(false);

  async function attach(files: File[] | Promise<File[]>) {
    try {
      for (const file of await files) addImages(threadId, [await readAttachment(file)]);
    } catch (thrown) {
      onError(thrown);
    }
    focusComposer();
  }

  async function drop(paths: string[]) {
    for (const path of paths) {
      const type = takesImages && mediaTypeOf(path);
      if (type) await attach(readDroppedFile(path).then((bytes) => [new File([bytes], folderName(path), { type })]));
      else if (computer === LOCAL) appendToDraft(threadId, quote(path));
      else
        onError(
          `${path} is on this computer, and the thread runs on ${nameOf(computer)}. Copy it there, and type the path that it has there.`,
        );
    }
    focusComposer();
  }

  const onDrag = useEffectEvent((drag: FileDrag) => {
    if (drag.type === "over") return;
    setDragging(drag.type === "enter" && drag.paths.length > 0);
    if (drag.type === "drop") drop(drag.paths);
  });
  useEffect(() => listenToDrags((drag) => onDrag(drag)), []);

  /** Returns whether it took the paste. */
  function paste(data: DataTransfer): boolean {
    const images = takesImages && pastedImages(data);
    if (images) attach(images);
    return Boolean(images);
  }

  return { attach, paste, dragging };
}

/** As a terminal does, so that a path is one word in a script too. */
function quote(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

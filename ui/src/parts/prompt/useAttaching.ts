import { useEffect, useEffectEvent, useRef, useState } from "react";
import { type ComputerId, type FileDrag, listenToDrags, readDroppedFile } from "../../api/backend";
import { LOCAL, nameOf } from "../../api/computers";
import { toApiError } from "../../api/errors";
import { addImages, appendToDraft, imagesOf } from "../drafts/store";
import { attach } from "../images/attachment";
import { pastedFiles } from "../images/clipboard";
import { hasImageName, MAX_IMAGES, readImage } from "../images/files";
import { folderName } from "../lib/format";

interface Options {
  draftId: string;
  computer: ComputerId;
  takesImages: boolean;
  /** Whether dropped files are for this draft just now. */
  takesDrops: () => boolean;
  /** Called after each attempt, to give the field the focus. */
  onDone: () => void;
}

/**
 * The ways for files to get into a draft. A dropped file that cannot go as an image goes as its path, if the thread is
 * on this computer.
 */
export function useAttaching({ draftId, computer, takesImages, takesDrops, onDone }: Options) {
  const [dragging, setDragging] = useState(false);
  const [refusals, setRefusals] = useState<string[]>([]);
  const input = useRef<HTMLInputElement>(null);

  /** One file that is refused does not keep the others out. */
  async function addEach<T>(items: T[], add: (item: T) => Promise<void>) {
    const refused: string[] = [];
    for (const item of items) await add(item).catch((thrown) => refused.push(toApiError(thrown).message));
    setRefusals(refused);
    onDone();
  }

  async function addFile(file: File) {
    const source = await readImage(file);
    if (imagesOf(draftId).length >= MAX_IMAGES)
      throw new Error(`“${file.name}” was not attached: a prompt can have ${MAX_IMAGES} images at most.`);
    addImages(draftId, [attach(file.name, source)]);
  }

  async function addPath(path: string) {
    if (takesImages && hasImageName(path)) await addFile(new File([await readDroppedFile(path)], folderName(path)));
    else if (computer === LOCAL) appendToDraft(draftId, quote(path));
    else
      throw new Error(
        `${path} is on this computer, and the thread runs on ${nameOf(computer)}. Copy it there, and type the path that it has there.`,
      );
  }

  const onDrag = useEffectEvent((drag: FileDrag) => {
    if (drag.type === "over") return;
    setDragging(drag.type === "enter" && drag.paths.length > 0 && takesDrops());
    if (drag.type === "drop" && takesDrops()) addEach(drag.paths, addPath);
  });
  useEffect(() => listenToDrags((drag) => onDrag(drag)), []);

  const pick = (files: File[]) => addEach(files, addFile);

  function paste(data: DataTransfer) {
    if (!takesImages) return;
    pastedFiles(data).then(
      (files) => (files.length > 0 ? pick(files) : undefined),
      (thrown) => setRefusals([toApiError(thrown).message]),
    );
  }

  return { input, pick, paste, dragging, refusals, forgetRefusals: () => setRefusals([]) };
}

/** As a terminal does, so that a path is one word in a script too. */
function quote(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

import { ImagePlus } from "lucide-react";
import type { RefObject } from "react";
import { IconButton } from "../components/Button";
import { ACCEPTED_IMAGES } from "../images/files";

interface Props {
  /** A click on it opens the picker of files. */
  input: RefObject<HTMLInputElement | null>;
  onPick: (files: File[]) => void;
}

export function AttachButton({ input, onPick }: Props) {
  const pick = () => input.current?.click();
  return (
    <>
      <IconButton icon={ImagePlus} label="Attach images" onClick={pick} />
      <input
        ref={input}
        type="file"
        hidden
        multiple
        accept={ACCEPTED_IMAGES}
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          // Or picking the same file again would be no change.
          target.value = "";
        }}
      />
    </>
  );
}

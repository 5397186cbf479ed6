import { ImagePlus } from "lucide-react";
import { useRef } from "react";
import { useHandler } from "../parts/actions/registry";
import { IconButton } from "../parts/components/Button";
import { ACCEPTED_IMAGES } from "../parts/images/attachment";

export function AttachButton({ onPick }: { onPick: (files: File[]) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const pick = () => input.current?.click();
  useHandler("composer.attach", pick);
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

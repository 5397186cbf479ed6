import { useEffect, useState } from "react";
import { LOCAL, useConnection } from "../../api/computers";
import { toApiError } from "../../api/errors";
import { type Attachment, sourceOf, useUnstored } from "./attachment";
import styles from "./images.module.css";
import { Thumbnail } from "./Thumbnail";

interface Props {
  images: Attachment[];
  onRemove?: (image: Attachment) => void;
}

/** The images of a prompt that has not been sent yet. */
export function Attachments({ images, onRemove }: Props) {
  const unstored = useUnstored((all) => images.filter(({ key }) => all[key]).length);
  if (images.length === 0) return null;
  return (
    <div className={styles.attached}>
      <ul className={styles.images} aria-label="Attached images">
        {images.map((image) => (
          <Attached key={image.key} image={image} onRemove={onRemove && (() => onRemove(image))} />
        ))}
      </ul>
      {unstored > 0 && (
        <p role="status">
          {unstored === 1 ? "An image" : `${unstored} images`} could not be stored, and will be gone if the window
          closes before you send.
        </p>
      )}
    </div>
  );
}

function Attached({ image, onRemove }: { image: Attachment; onRemove?: () => void }) {
  const [read, setRead] = useState<{ source?: string; problem?: string }>({});
  // One that only its host has is read again when the link is back.
  const connection = useConnection(image.origin?.computer ?? LOCAL);
  useEffect(() => {
    sourceOf(image).then(
      (source) => setRead({ source }),
      (thrown) => setRead({ problem: toApiError(thrown).message }),
    );
  }, [image, connection]);
  return <Thumbnail name={image.name} {...read} onRemove={onRemove} />;
}

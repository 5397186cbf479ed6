import type { Attachment } from "./attachment";
import styles from "./images.module.css";
import { Thumbnail } from "./Thumbnail";

/** The images of a prompt that has not been sent yet. */
export function Attachments({ images, onRemove }: { images: Attachment[]; onRemove: (image: Attachment) => void }) {
  if (images.length === 0) return null;
  return (
    <ul className={`${styles.images} ${styles.attached}`} aria-label="Attached images">
      {images.map((image) => (
        <Thumbnail key={image.key} name={image.name} source={image.source} onRemove={() => onRemove(image)} />
      ))}
    </ul>
  );
}

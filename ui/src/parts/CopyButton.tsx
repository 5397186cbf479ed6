import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "./components/Button";
import { attempt } from "./refusals/attempt";

const THANKS_MS = 1500;

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(setCopied, THANKS_MS, false) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = () => attempt("Could not copy", () => navigator.clipboard.writeText(text).then(() => setCopied(true)));
  return <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} />;
}

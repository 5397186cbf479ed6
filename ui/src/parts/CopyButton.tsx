import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { IconButton } from "./components/Button";
import { copyText } from "./lib/copyText";
import { attempt } from "./refusals/attempt";

const THANKS_MS = 1500;

interface Props {
  label: string;
  /** A function is for a text that may have to be read first. */
  text: string | (() => string | Promise<string>);
}

export function CopyButton({ label, text }: Props) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(setCopied, THANKS_MS, false) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const copy = () =>
    attempt("Could not copy", () => copyText(typeof text === "string" ? text : text()).then(() => setCopied(true)));
  return <IconButton icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} />;
}

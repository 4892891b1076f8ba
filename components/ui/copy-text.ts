/** Resolves to whether the text reached the clipboard. */
export async function copyText(text: string, trigger: HTMLElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The Clipboard API is missing on plain-http origins other than localhost.
    return copyBySelection(text, trigger);
  }
}

function copyBySelection(text: string, trigger: HTMLElement): boolean {
  const carrier = document.createElement("textarea");
  carrier.value = text;
  carrier.readOnly = true;
  carrier.className = "fixed top-0 left-0 size-px opacity-0";
  // Beside the trigger, because nothing outside an open dialog can be selected.
  trigger.after(carrier);
  try {
    carrier.focus({ preventScroll: true });
    carrier.select();
    return document.execCommand("copy");
  } catch {
    return false;
  } finally {
    carrier.remove();
    trigger.focus();
  }
}

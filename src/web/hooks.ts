import { useEffect, useLayoutEffect } from 'preact/hooks';

/** Single-key shortcuts. They are off while a field has the focus. */
export function useKeys(actions: Record<string, () => void>): void {
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const typing = event.target instanceof Element && event.target.matches('input, select');
      const action = actions[event.key];
      if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Receipts`;
  }, [title]);
}

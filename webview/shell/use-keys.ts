import { useLayoutEffect } from 'preact/hooks';

/** Single-key shortcuts for the whole page. They rest while the user types, and leave modified keys to the editor. */
export function useKeys(actions: Record<string, (() => unknown) | undefined>): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const typing = event.target instanceof Element && event.target.matches('input, textarea, select');
      const action = actions[event.key];
      if (!action || typing || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      event.preventDefault();
      action();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  });
}

import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Link } from './controls';

/** Cuts tall content off at a few lines until the user asks for it, or a highlight lies in it. */
export function Clamp({ lines, children }: { lines: number; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);
  const [cut, setCut] = useState(false);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => setCut(element.scrollHeight > element.clientHeight + 2));
    for (const each of [element, ...element.children]) observer.observe(each);
    return () => observer.disconnect();
  }, []);
  return (
    <div>
      <div ref={box} class={open ? undefined : cut ? 'clamp cut' : 'clamp'} style={{ '--lines': String(lines) }}>
        {children}
      </div>
      {(cut || open) && <Link to={() => setOpen(!open)}>{open ? 'Show less' : 'Show all'}</Link>}
    </div>
  );
}

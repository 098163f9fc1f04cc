import { createContext, type ComponentChildren, type CSSProperties } from 'preact';
import { useContext, useLayoutEffect, useRef } from 'preact/hooks';
import type { Filter } from '../../core/insight/filter';
import type { Route } from '../protocol/routes';
import { go, useRemembered } from '../shell/navigation';

const Scope = createContext<{ run: string; leaveBy: (button: HTMLElement) => void }>({ run: '', leaveBy() {} });

/** Gives the figures inside it their run, and returns the focus to the one that was followed when the user comes back. */
export function DrillScope({ run, children }: { run: string; children: ComponentChildren }) {
  const box = useRef<HTMLDivElement>(null);
  const [followed, setFollowed] = useRemembered('followed', -1);
  const buttons = () => [...(box.current?.querySelectorAll<HTMLElement>('.ov-drill') ?? [])];
  useLayoutEffect(() => {
    buttons()[followed]?.focus();
    setFollowed(-1);
  }, []);
  return (
    <Scope.Provider value={{ run, leaveBy: (button) => setFollowed(buttons().indexOf(button)) }}>
      <div class="ov" ref={box}>
        {children}
      </div>
    </Scope.Provider>
  );
}

interface DrillProps {
  /** The results behind the figure, or another page. */
  to: Filter | Route;
  /** Says all that the figure shows, for a screen reader and as a tooltip. */
  label: string;
  class?: string;
  style?: CSSProperties;
  children?: ComponentChildren;
}

/** A figure that opens what is behind it. */
export function Drill({ to, label, class: classes = '', style, children }: DrillProps) {
  const { run, leaveBy } = useContext(Scope);
  return (
    <button
      type="button"
      class={`ov-drill ${classes}`}
      style={style}
      title={label}
      aria-label={label}
      onClick={(event) => {
        leaveBy(event.currentTarget);
        go('page' in to ? to : { page: 'results', run, filter: to });
      }}
    >
      {children}
    </button>
  );
}

import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Route } from '../protocol/routes';
import { go, useRemembered } from '../shell/navigation';

/** Gives the focus to the list in `box` once it has loaded: `atOnce`, or when the user comes back from one of its rows. */
export function useListFocus(
  box: RefObject<HTMLElement | null>,
  { loaded, atOnce }: { loaded: boolean; atOnce: boolean },
) {
  const [left, setLeft] = useRemembered('left', false);
  const focusList = () => box.current?.querySelector<HTMLElement>('.virtual-list')?.focus();
  useEffect(() => {
    if (!loaded || !(atOnce || left)) return;
    focusList();
    setLeft(false);
  }, [loaded]);
  const leaveFor = (route: Route) => {
    setLeft(true);
    go(route);
  };
  return { focusList, leaveFor };
}

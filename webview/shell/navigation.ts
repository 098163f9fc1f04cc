import { useLayoutEffect, useState } from 'preact/hooks';
import * as z from 'zod';
import { canonicalJson } from '../../core/util/json';
import { routeSchema, type Route } from '../protocol/routes';
import { host, onNotice } from './connection';

const visitSchema = z.object({ route: routeSchema, memory: z.record(z.string(), z.unknown()) });
const stateSchema = z.object({ project: z.string(), trail: z.array(visitSchema) });
type Visit = z.infer<typeof visitSchema>;

/** The pages on the way back, the current one last, each with what the user had chosen in it. */
let state = stateSchema.safeParse(host.recall()).data ?? { project: '', trail: [] };
let redraw: ((route: Route) => void) | undefined;

const isAt = (visit: Visit | undefined, route: Route) => canonicalJson(visit?.route) === canonicalJson(route);
const remember = () => host.remember(state, state.trail.length);

function follow(trail: Visit[]): void {
  const route = trail.at(-1)?.route;
  if (!route) return;
  state = { ...state, trail };
  host.send({ type: 'navigated', route });
  remember();
  redraw?.(route);
}

/** Opens a page. With `replace`, it takes the current one's place on the way back. */
export function go(route: Route, { replace = false } = {}): void {
  const { trail } = state;
  if (isAt(trail.at(-1), route)) follow(trail);
  else follow([...(replace ? trail.slice(0, -1) : trail), { route, memory: {} }]);
}

export const canGoBack = () => state.trail.length > 1;

export function goBack(): void {
  follow(state.trail.slice(0, -1));
}

/** The current page, once the host has named one. For the root component alone. */
export function useRoute(): Route | undefined {
  const [route, setRoute] = useState<Route>();
  useLayoutEffect(() => {
    redraw = setRoute;
    const stop = onNotice((notice) => {
      if (notice.type !== 'show') return;
      if (notice.project !== state.project) state = { project: notice.project, trail: [] };
      if (isAt(state.trail.at(-2), notice.route)) goBack();
      else go(notice.route);
    });
    host.send({ type: 'ready' });
    return stop;
  }, []);
  return route;
}

/** Like useState, but the value, which must be JSON, is still there after going back to the page or reloading it. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [memory] = useState(state.trail.at(-1)?.memory ?? {});
  const [value, setValue] = useState(Object.hasOwn(memory, name) ? (memory[name] as Value) : initial);
  return [
    value,
    (next) => {
      memory[name] = next;
      remember();
      setValue(() => next);
    },
  ];
}

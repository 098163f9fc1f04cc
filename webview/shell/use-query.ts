import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../core/util/errors';
import type { AnswerOf, ParamsOf, QueryName } from '../protocol/queries';
import { ask, onNotice } from './connection';

/** With neither field, the answer is still to come. */
export interface Asked<Value> {
  value?: Value;
  error?: string;
}

interface QueryOptions {
  /** False for what never changes once stored, such as a trace. Otherwise it is asked again when runs change. */
  live?: boolean;
  /** Keeps the last answer on show while that to new parameters is awaited. */
  keep?: boolean;
}

/** The host's answer to a query. With no parameters, nothing is asked. */
export function useQuery<Name extends QueryName>(
  name: Name,
  params: ParamsOf<Name> | undefined,
  { live = true, keep = false }: QueryOptions = {},
): Asked<AnswerOf<Name>> {
  const key = params === undefined ? undefined : JSON.stringify([name, params]);
  const [held, hold] = useState<Asked<AnswerOf<Name>> & { key?: string }>({});

  useLayoutEffect(() => {
    if (params === undefined) return undefined;
    let wanted = true;
    let due = 0;
    // A large run under way can change faster than the host answers, so changes that come meanwhile share one question.
    const load = () => {
      if (++due > 1) return;
      const settle = (answer: Asked<AnswerOf<Name>>) => {
        const isOutdated = due > 1;
        due = 0;
        if (wanted) hold({ key, ...answer });
        if (wanted && isOutdated) load();
      };
      ask(name, params).then(
        (value) => settle({ value }),
        (error) => settle({ error: messageOf(error) }),
      );
    };
    load();
    const stop = onNotice(({ type }) => live && type === 'changed' && load());
    return () => {
      wanted = false;
      stop();
    };
  }, [key]);

  return key !== undefined && (keep || held.key === key) ? held : {};
}

/** Never run: public-types.test.ts compiles it. */
import type * as z from 'zod';
import type { requestOf, resultSchema } from '../../core/grade/custom';
import type { TurnRequest } from '../../core/target/agent';
import type { Trace } from '../../core/trace/trace';
import type * as Public from '../../types/index';

/** Makes optional fields required, at every depth but inside free-form JSON, so that a missing one shows. */
type Filled<Value> = [Public.Json] extends [Value] ? 'json' : Fields<NonNullable<Value>>;
type Fields<Value> = string extends keyof Value ? 'json' : { [Key in keyof Value]-?: Filled<Value[Key]> };
type Mutual<A, B> = [A, B] extends [B, A] ? true : false;
type Same<A, B> = Mutual<A, B> & Mutual<Filled<A>, Filled<B>>;

export const trace: Same<Public.Trace, Trace> = true;
export const agentRequest: Same<Public.AgentRequest, TurnRequest> = true;
export const evaluatorRequest: Same<Public.EvaluatorRequest, ReturnType<typeof requestOf>> = true;
export const evaluatorResult: Same<Public.EvaluatorResult, z.input<typeof resultSchema>> = true;

// @ts-expect-error The comparison itself must notice a missing optional field.
export const control: Same<Omit<Public.Trace, 'redacted'>, Trace> = true;

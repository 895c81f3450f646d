import type { Command } from 'commander';
import { type Api, requireSession, withApi } from '../api.ts';
import { ConversationDocument, ShowSessionDocument } from '../operations.generated.ts';
import { JSON_OPTION, wholeNumber } from '../options.ts';
import { print, printJson } from '../output.ts';
import { type Step, sessionView, stepView } from '../views/session.ts';

interface ShowOptions {
  call?: number;
  context: number;
  conversation: boolean;
  json?: boolean;
}

const STEPS_PER_PAGE = 500;

async function* pagesOfSteps(api: Api, key: string, { call, context }: ShowOptions): AsyncGenerator<Step[]> {
  for (let after: string | null | undefined, more = true; more; ) {
    const { session } = await api.ask(ConversationDocument, {
      key,
      after,
      aroundCall: call,
      first: call ? 2 * context + 1 : STEPS_PER_PAGE,
    });
    const { nodes, pageInfo } = requireSession(session, key).conversation;
    // Near the conversation's start, the page has room to spare after the call.
    const middle = nodes.findIndex((step) => step.__typename === 'ToolCall' && step.number === call);
    yield call ? nodes.slice(0, middle + context + 1) : nodes;
    [after, more] = [pageInfo.endCursor, pageInfo.hasNextPage && !call];
  }
}

async function show(api: Api, key: string, options: ShowOptions): Promise<void> {
  const session = requireSession((await api.ask(ShowSessionDocument, { key })).session, key);
  const conversation: Step[] = [];
  let heading = sessionView(session);
  for await (const steps of options.conversation ? pagesOfSteps(api, session.id, options) : [[]]) {
    if (options.json) conversation.push(...steps);
    else await print(...heading, ...steps.flatMap(stepView));
    heading = [];
  }
  if (options.json) await printJson({ ...session, ...(options.conversation && { conversation }) });
}

export function addShow(program: Command): void {
  program
    .command('show')
    .summary("show a session's context, deliverables and conversation")
    .description("Show a session's context, deliverables and findings, and replay what it saw, tried and concluded.")
    .argument('<session>', 'its key, its id, or the start of its key')
    .option('--call <n>', 'only the conversation round this tool call', wholeNumber(1))
    .option('--context <n>', 'how many steps to show on each side of that call', wholeNumber(0, 499), 3)
    .option('--no-conversation', 'leave the conversation out')
    .option(...JSON_OPTION)
    .action((key: string, options: ShowOptions) => withApi((api) => show(api, key, options)));
}

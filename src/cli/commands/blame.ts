import { existsSync, statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { UserError } from '../../model/errors.ts';
import { type Api, withApi } from '../api.ts';
import {
  CommitBlameDocument,
  FileHistoryDocument,
  FileLinesDocument,
  FindFileDocument,
  FindRepositoryDocument,
  PullRequestBlameDocument,
} from '../operations.generated.ts';
import { JSON_OPTION, repositoryName, wholeNumber } from '../options.ts';
import { present } from '../output.ts';
import { commitView, historyView, linesView, lineView, pullRequestView } from '../views/blame.ts';
import { WorkTree } from '../work-tree.ts';

export interface BlameOptions {
  line?: number;
  lines?: boolean;
  rev?: string;
  repository?: string;
  limit: number;
  json?: boolean;
}

/** `41`, `#41`, or a URL, which also names the repository. */
const PULL_REQUEST = /^(?:#|(https?:\S+)\/pull\/)?(\d{1,9})(?:(?<=\/\d+)[/#?]\S*)?$/;

interface FoundFile {
  path: string;
  repository: string;
  /** Set if it is the file of that name in the user's own work tree. */
  tree?: WorkTree;
}

/** A path is taken from the current folder, as git takes it, and else from a repository's root. */
async function findFile(api: Api, target: string, named: string | undefined): Promise<FoundFile | undefined> {
  const find = async (path: string, repository?: string, tree?: WorkTree): Promise<FoundFile | undefined> => {
    const { file } = await api.ask(FindFileDocument, { path, repository });
    return file ? { path: file.path, repository: file.repository.id, tree } : undefined;
  };
  const tree = named ? undefined : WorkTree.around(target);
  if (!tree) return find(target, named);
  const here = await find(`${tree.top}/${tree.path}`, undefined, tree);
  if (here?.path === tree.path) return here;
  const repository = await tree.repositoryId(api);
  if (repository)
    return (await find(tree.path, repository, tree)) ?? (existsSync(target) ? undefined : find(target, repository));
  if (existsSync(target))
    throw new UserError(
      `The repository at ${tree.top} has not been ingested. Run \`receipts ingest --repo ${tree.top}\`.`,
    );
  return find(target);
}

async function blameFile(api: Api, { path, repository, tree }: FoundFile, options: BlameOptions): Promise<void> {
  const byLine = options.lines || options.line !== undefined;
  const wanted = options.rev ?? (byLine ? 'HEAD' : undefined);
  const rev = wanted && ((await tree?.resolve(wanted)) ?? wanted);
  if (!byLine) {
    const { file } = await api.ask(FileHistoryDocument, { path, repository, rev, limit: options.limit });
    return file ? present(options, file, historyView) : undefined;
  }
  const line = options.line && tree && !options.rev ? await tree.lineAtHead(options.line) : options.line;
  if (options.line && !line)
    throw new UserError(
      `Line ${options.line} of ${path} is not committed yet. Without --line, blame lists the edits that no commit shows.`,
    );
  const { file } = await api.ask(FileLinesDocument, {
    path,
    repository,
    rev: rev ?? 'HEAD',
    line,
    detailed: Boolean(line || options.json),
  });
  const { line: asked } = options;
  if (file) await present(options, file, asked ? (lines) => lineView(lines, asked) : linesView);
}

async function blamePullRequest(api: Api, number: number, options: BlameOptions): Promise<boolean> {
  const name = repositoryName(options.repository);
  const own = name
    ? (await api.ask(FindRepositoryDocument, { name })).repository?.id
    : await WorkTree.around('.')?.repositoryId(api);
  const { repositories } = await api.ask(PullRequestBlameDocument, { number, limit: options.limit });
  const holders = repositories.nodes.filter(({ id, pullRequest }) => pullRequest && (own || name ? id === own : true));
  if (holders.length > 1)
    throw new UserError(
      `Several repositories have a pull request #${number}. Name one with --repository: ${holders.map((one) => one.name).join(', ')}.`,
    );
  const found = holders[0]?.pullRequest;
  if (found) await present(options, found, pullRequestView);
  return Boolean(found);
}

async function blameCommit(api: Api, revision: string, options: BlameOptions): Promise<boolean> {
  const sha = (await WorkTree.around('.')?.resolve(revision)) ?? revision;
  const commit = /^[0-9a-f]{4,64}$/i.test(sha) && (await api.ask(CommitBlameDocument, { sha })).commit;
  if (commit) await present(options, commit, commitView);
  return Boolean(commit);
}

export async function blame(api: Api, target: string, options: BlameOptions): Promise<void> {
  const file = await findFile(api, target, repositoryName(options.repository));
  if (file) return blameFile(api, file, options);
  if (existsSync(target) && statSync(target).isDirectory())
    throw new UserError(`${target} is a folder. Name a file in it.`);
  const ofFile = options.lines || options.line || options.rev || existsSync(target);
  if (ofFile)
    throw new UserError(
      `No commit or session that has been read changes the file ${target}. Check the path, or run \`receipts ingest\`.`,
    );
  const [, repository = options.repository, number] = PULL_REQUEST.exec(target) ?? [];
  if (number && (await blamePullRequest(api, Number(number), { ...options, repository }))) return;
  if (await blameCommit(api, target, options)) return;
  throw new UserError(
    `${target} is no file, commit or pull request that has been read. Check it, or run \`receipts ingest\`.`,
  );
}

export function addBlame(program: Command): void {
  program
    .command('blame')
    .summary('name the sessions behind a file, a line, a commit or a pull request')
    .description(
      "Name the sessions behind a file's commits, following renames, and list the edits that no commit shows.",
    )
    .argument('<target>', "a file's path, a commit, or a pull request's number or URL")
    .option('--line <n>', 'who wrote this line, with the tool call and the prompt', wholeNumber(1))
    .addOption(new Option('--lines', 'the whole file, with the writer of each line').conflicts('line'))
    .option('--rev <revision>', 'the file as of this commit, branch or tag')
    .option('--repository <name>', 'the repository, if the path is from its root')
    .option('--limit <n>', 'how many commits to list', wholeNumber(1, 1000), 10)
    .option(...JSON_OPTION)
    .addHelpText(
      'after',
      "\nExamples:\n  receipts blame src/retry.ts\n  receipts blame src/retry.ts --line 12\n  receipts blame HEAD~2\n  receipts blame '#41'",
    )
    .action((target: string, options: BlameOptions) => withApi((api) => blame(api, target, options)));
}

import { lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '../model/errors.ts';
import { gitLines, orNothing } from '../readers/git/run.ts';
import { readOptional } from '../readers/json.ts';

const MARK = '# Written by `receipts hook install`. `receipts hook uninstall` removes it.';
const KEPT = '.before-receipts';

/** Plain sh and git: a commit must not wait for Node, nor depend on Receipts being installed. */
const SCRIPT = `#!/bin/sh
${MARK}

# The hook that was here runs first, and can still refuse the commit.
if [ -x "$0${KEPT}" ]; then
  case $(head -n 1 "$0${KEPT}") in
    # Hook managers such as Husky tell from $0 which hook is running.
    '#!/bin/sh' | '#!/usr/bin/env sh') sh -c '. "$0${KEPT}"' "$0" "$@" ;;
    *) "$0${KEPT}" "$@" ;;
  esac || exit
fi

stamp() {
  id=\${RECEIPTS_SESSION_ID:-$GIT_COMMITTER_SESSION_ID}
  case $id in '' | *[!A-Za-z0-9._:@-]*) return ;; esac
  # With no message yet, a stamp would keep an empty one from aborting the commit.
  case $2 in '' | template) return ;; esac
  grep -q '[^[:space:]]' "$1" || return
  # These replay commits that others may have made.
  for state in rebase-merge rebase-apply CHERRY_PICK_HEAD; do
    [ -e "$(git rev-parse --git-path $state)" ] && return
  done
  grep -qi '^Git-Session-Id:' "$1" && return
  # A merge's message has no final newline.
  [ -z "$(tail -c 1 "$1")" ] || echo >>"$1"
  git interpret-trailers --in-place --no-divider --if-missing add --trailer "Git-Session-Id: $id" "$1"
}
(stamp "$@") >/dev/null 2>&1
exit 0
`;

/** A broken link counts. */
const isThere = (path: string): boolean => Boolean(lstatSync(path, { throwIfNoEntry: false }));

/** A repository's `prepare-commit-msg` hook. Its worktrees share it, and `core.hooksPath` moves it. */
export class CommitHook {
  /** Where a hook that was there before is kept. */
  readonly keptPath: string;

  private constructor(readonly path: string) {
    this.keptPath = path + KEPT;
  }

  static async of(folder: string): Promise<CommitHook> {
    const asked = ['rev-parse', '--path-format=absolute', '--git-path', 'hooks'];
    const [hooks] = (await orNothing(gitLines(folder, asked))) ?? [];
    if (!hooks) throw new UserError(`${folder} is not in a git repository. Run this in one, or name one with --repo.`);
    if (hooks === '/dev/null') throw new UserError('core.hooksPath turns hooks off here. Unset it first.');
    return new CommitHook(`${hooks}/prepare-commit-msg`);
  }

  get installed(): boolean {
    return readOptional(this.path).includes(MARK);
  }

  get keepsAnother(): boolean {
    return isThere(this.keptPath);
  }

  install(): void {
    if (isThere(this.path) && !this.installed) {
      if (this.keepsAnother)
        throw new UserError(`Both ${this.path} and ${this.keptPath} exist. Merge them or delete one, and try again.`);
      renameSync(this.path, this.keptPath);
    }
    mkdirSync(dirname(this.path), { recursive: true });
    // An existing file would keep its mode.
    rmSync(this.path, { force: true });
    writeFileSync(this.path, SCRIPT, { mode: 0o755 });
  }

  uninstall(): void {
    if (this.keepsAnother) renameSync(this.keptPath, this.path);
    else rmSync(this.path);
  }
}

CREATE TABLE "receipts"."bindings" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"key" text collate "C" NOT NULL,
	"kind" text NOT NULL,
	"record_id" text collate "C",
	"trajectory_id" text collate "C",
	"harness_key" text collate "C",
	"parent_id" text collate "C",
	"root_id" text collate "C" NOT NULL,
	"contestants" jsonb NOT NULL,
	"periods" jsonb NOT NULL,
	"extent" jsonb,
	"started_at" bigint,
	"ended_at" bigint,
	"sharers" integer NOT NULL,
	"overruled" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."commit_states" (
	"sha" text collate "C" PRIMARY KEY NOT NULL,
	"authored_at" bigint NOT NULL,
	"reach" smallint NOT NULL,
	"merge" boolean NOT NULL,
	"credited" boolean NOT NULL,
	"insertions" integer NOT NULL,
	"deletions" integer NOT NULL,
	"superseded_by" text collate "C",
	"reverted_by" text collate "C",
	"counted" boolean GENERATED ALWAYS AS (reach > 0 and superseded_by is null) STORED NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."dirty" (
	"id" bigserial NOT NULL,
	"stage" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"key" text collate "C" NOT NULL,
	CONSTRAINT "dirty_stage_at_key_id_pk" PRIMARY KEY("stage","at","key","id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."edges" (
	"sha" text collate "C" NOT NULL,
	"session_id" text collate "C" NOT NULL,
	"authored_at" bigint NOT NULL,
	"method" text NOT NULL,
	"level" smallint NOT NULL,
	"confidence" double precision NOT NULL,
	"evidence" jsonb NOT NULL,
	"roles" jsonb NOT NULL,
	"authored" boolean NOT NULL,
	"share" double precision NOT NULL,
	"insertions" integer NOT NULL,
	"deletions" integer NOT NULL,
	"files" jsonb NOT NULL,
	"work" "bytea" NOT NULL,
	"verdict" text,
	CONSTRAINT "edges_sha_session_id_pk" PRIMARY KEY("sha","session_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."files" (
	"path" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	CONSTRAINT "files_path_repository_id_pk" PRIMARY KEY("path","repository_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."folder_sightings" (
	"sha" text collate "C" NOT NULL,
	"folder" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	"strength" smallint NOT NULL,
	CONSTRAINT "folder_sightings_sha_folder_repository_id_pk" PRIMARY KEY("sha","folder","repository_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."line_owners" (
	"sha" text collate "C" PRIMARY KEY NOT NULL,
	"files" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."relations" (
	"target" text collate "C" NOT NULL,
	"source" text collate "C" NOT NULL,
	"kind" text NOT NULL,
	CONSTRAINT "relations_target_source_pk" PRIMARY KEY("target","source")
);
--> statement-breakpoint
CREATE TABLE "receipts"."session_claims" (
	"session_id" text collate "C" NOT NULL,
	"sha" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"verdict" text collate "C" NOT NULL,
	CONSTRAINT "session_claims_session_id_sha_pk" PRIMARY KEY("session_id","sha")
);
--> statement-breakpoint
CREATE TABLE "receipts"."session_details" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"prompt" text,
	"cwd" text collate "C",
	"branch" text,
	"journal_path" text,
	"tokens" jsonb,
	"calls" jsonb NOT NULL,
	"messages" jsonb NOT NULL,
	"digest" text NOT NULL,
	"findings" jsonb NOT NULL,
	"actions" jsonb NOT NULL,
	"grades" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."session_files" (
	"session_id" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	"path" text collate "C" NOT NULL,
	"at" bigint NOT NULL,
	"method" text NOT NULL,
	"level" smallint NOT NULL,
	"confidence" double precision NOT NULL,
	"evidence" jsonb NOT NULL,
	"committed" boolean NOT NULL,
	"insertions" integer NOT NULL,
	"deletions" integer NOT NULL,
	CONSTRAINT "session_files_session_id_repository_id_path_pk" PRIMARY KEY("session_id","repository_id","path")
);
--> statement-breakpoint
CREATE TABLE "receipts"."session_repositories" (
	"session_id" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	CONSTRAINT "session_repositories_session_id_repository_id_pk" PRIMARY KEY("session_id","repository_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."sessions" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"key" text collate "C" NOT NULL,
	"harness_key" text collate "C",
	"trajectory_id" text collate "C",
	"parent_id" text collate "C",
	"binding" text collate "C" NOT NULL,
	"outcome" text collate "C" NOT NULL,
	"started_at" bigint NOT NULL,
	"ended_at" bigint NOT NULL,
	"running" boolean NOT NULL,
	"recorded" boolean NOT NULL,
	"harness" text collate "C",
	"model" text collate "C",
	"normal_model" text collate "C",
	"category" text collate "C",
	"chosen_model" text collate "C",
	"chosen_category" text collate "C",
	"context_tier" text collate "C",
	"ab_group" text collate "C",
	"run_type" text collate "C",
	"claimed_outcome" text collate "C",
	"pointer" bigint,
	"output_tokens" bigint,
	"commits" integer NOT NULL,
	"insertions" integer NOT NULL,
	"deletions" integer NOT NULL,
	"reverts" integer NOT NULL,
	"unlanded" boolean NOT NULL,
	"exclusions" text collate "C" NOT NULL,
	"evidence_reward" double precision,
	"grades" jsonb
);
--> statement-breakpoint
CREATE TABLE "receipts"."ties" (
	"folder" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	"strength" smallint NOT NULL,
	CONSTRAINT "ties_folder_repository_id_pk" PRIMARY KEY("folder","repository_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."checkouts" (
	"path" text collate "C" NOT NULL,
	"host" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	CONSTRAINT "checkouts_path_host_repository_id_pk" PRIMARY KEY("path","host","repository_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."checkpoints" (
	"checkpoint" text collate "C" NOT NULL,
	"session_key" text collate "C" NOT NULL,
	CONSTRAINT "checkpoints_checkpoint_session_key_pk" PRIMARY KEY("checkpoint","session_key")
);
--> statement-breakpoint
CREATE TABLE "receipts"."chunks" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"trajectory_id" text collate "C" NOT NULL,
	"first_at" bigint NOT NULL,
	"last_at" bigint NOT NULL,
	"calls" integer NOT NULL,
	"messages" integer NOT NULL,
	"prompts" integer NOT NULL,
	"answers" jsonb NOT NULL,
	"body" "bytea" NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."claims" (
	"prefix" text collate "C" NOT NULL,
	"record_id" text collate "C" NOT NULL,
	CONSTRAINT "claims_prefix_record_id_pk" PRIMARY KEY("prefix","record_id")
);
--> statement-breakpoint
CREATE TABLE "receipts"."commands" (
	"trajectory_id" text collate "C" NOT NULL,
	"call" bigint NOT NULL,
	"step" integer NOT NULL,
	"at" bigint NOT NULL,
	"status" text NOT NULL,
	"kind" text NOT NULL,
	"verb" text NOT NULL,
	"ended_at" bigint,
	"cwd" text collate "C",
	"subject" text,
	"sha" text collate "C",
	"branch" text,
	"number" integer,
	"url" text,
	"key" bigint,
	CONSTRAINT "commands_trajectory_id_call_step_pk" PRIMARY KEY("trajectory_id","call","step")
);
--> statement-breakpoint
CREATE TABLE "receipts"."commit_files" (
	"sha" text collate "C" NOT NULL,
	"path" text collate "C" NOT NULL,
	"file_name" text collate "C" NOT NULL,
	"authored_at" bigint NOT NULL,
	"at" bigint NOT NULL,
	"old_path" text collate "C",
	"old_name" text collate "C",
	"status" text NOT NULL,
	"insertions" integer NOT NULL,
	"deletions" integer NOT NULL,
	"cut" text,
	"added" "bytea" NOT NULL,
	"removed" "bytea" NOT NULL,
	"swaps" "bytea" NOT NULL,
	"runs" "bytea" NOT NULL,
	CONSTRAINT "commit_files_sha_path_pk" PRIMARY KEY("sha","path")
);
--> statement-breakpoint
CREATE TABLE "receipts"."commit_keys" (
	"key" bigint NOT NULL,
	"at" bigint NOT NULL,
	"sha" text collate "C" NOT NULL,
	CONSTRAINT "commit_keys_key_at_sha_pk" PRIMARY KEY("key","at","sha")
);
--> statement-breakpoint
CREATE TABLE "receipts"."commits" (
	"sha" text collate "C" PRIMARY KEY NOT NULL,
	"parents" jsonb NOT NULL,
	"author_name" text NOT NULL,
	"author_email" text NOT NULL,
	"authored_at" bigint NOT NULL,
	"committed_at" bigint NOT NULL,
	"subject" text NOT NULL,
	"message" text NOT NULL,
	"insertions" integer NOT NULL,
	"deletions" integer NOT NULL,
	"whole" boolean NOT NULL,
	"patch_key" bigint
);
--> statement-breakpoint
CREATE TABLE "receipts"."edits" (
	"trajectory_id" text collate "C" NOT NULL,
	"call" bigint NOT NULL,
	"step" integer NOT NULL,
	"at" bigint NOT NULL,
	"status" text NOT NULL,
	"path" text collate "C" NOT NULL,
	"file_name" text collate "C" NOT NULL,
	"kind" text NOT NULL,
	"moved_from" text collate "C",
	"added" "bytea" NOT NULL,
	"removed" "bytea" NOT NULL,
	"swaps" "bytea" NOT NULL,
	CONSTRAINT "edits_trajectory_id_call_step_pk" PRIMARY KEY("trajectory_id","call","step")
);
--> statement-breakpoint
CREATE TABLE "receipts"."holdings" (
	"sha" text collate "C" NOT NULL,
	"clone" text collate "C" NOT NULL,
	"repository_id" text collate "C" NOT NULL,
	"reach" smallint NOT NULL,
	CONSTRAINT "holdings_sha_clone_pk" PRIMARY KEY("sha","clone")
);
--> statement-breakpoint
CREATE TABLE "receipts"."links" (
	"name" bigint NOT NULL,
	"member" text collate "C" NOT NULL,
	CONSTRAINT "links_name_member_pk" PRIMARY KEY("name","member")
);
--> statement-breakpoint
CREATE TABLE "receipts"."positions" (
	"host" text collate "C" NOT NULL,
	"kind" text collate "C" NOT NULL,
	"path" text collate "C" NOT NULL,
	"version" integer NOT NULL,
	"stamp" text NOT NULL,
	"offset" bigint NOT NULL,
	"state" jsonb,
	"problems" jsonb NOT NULL,
	"read_at" bigint NOT NULL,
	CONSTRAINT "positions_host_kind_path_pk" PRIMARY KEY("host","kind","path")
);
--> statement-breakpoint
CREATE TABLE "receipts"."records" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"key" text collate "C" NOT NULL,
	"rank" bigint NOT NULL,
	"started_at" bigint,
	"ended_at" bigint,
	"reversible" boolean NOT NULL,
	"harness" text,
	"model" text,
	"project" text,
	"category" text,
	"recommended_category" text,
	"run_type" text,
	"context_tier" text,
	"ab_group" text,
	"outcome" text,
	"exit_code" bigint,
	"failure_reason" text,
	"trajectory_path" text,
	"journal_path" text,
	"claims" jsonb NOT NULL,
	"grades" jsonb NOT NULL,
	"raw" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."repositories" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"name" text collate "C" NOT NULL,
	"remotes" jsonb NOT NULL,
	"root_commits" jsonb NOT NULL,
	"ingested" boolean NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."sources" (
	"host" text collate "C" NOT NULL,
	"kind" text collate "C" NOT NULL,
	"path" text collate "C" NOT NULL,
	"origin" text NOT NULL,
	"synced_at" bigint,
	"error" text,
	CONSTRAINT "sources_host_kind_path_pk" PRIMARY KEY("host","kind","path")
);
--> statement-breakpoint
CREATE TABLE "receipts"."trajectories" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"harness" text NOT NULL,
	"key" text collate "C" NOT NULL,
	"parent_id" text collate "C",
	"locators" jsonb NOT NULL,
	"anchors" jsonb NOT NULL,
	"pass" text,
	"summary" jsonb NOT NULL,
	"inherited_until" bigint,
	"own" jsonb,
	"started_at" bigint
);
--> statement-breakpoint
CREATE TABLE "receipts"."corrections" (
	"sha" text collate "C" NOT NULL,
	"subject" text collate "C" NOT NULL,
	"verdict" text NOT NULL,
	"reason" text,
	"author" text,
	"at" bigint NOT NULL,
	CONSTRAINT "corrections_sha_subject_pk" PRIMARY KEY("sha","subject")
);
--> statement-breakpoint
CREATE TABLE "receipts"."grades" (
	"id" text collate "C" PRIMARY KEY NOT NULL,
	"subject" text collate "C" NOT NULL,
	"dimension" text NOT NULL,
	"score" double precision NOT NULL,
	"grader" text NOT NULL,
	"reason" text,
	"digest" text NOT NULL,
	"at" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."reward_feed" (
	"seq" bigserial NOT NULL,
	"channel" text collate "C" NOT NULL,
	"session_id" text collate "C" NOT NULL,
	"key" text NOT NULL,
	"started_at" bigint NOT NULL,
	"arm" jsonb NOT NULL,
	"value" double precision,
	"exclusions" jsonb NOT NULL,
	"withdrawn" boolean NOT NULL,
	"replaces" bigint,
	CONSTRAINT "reward_feed_channel_seq_pk" PRIMARY KEY("channel","seq")
);
--> statement-breakpoint
CREATE TABLE "receipts"."store_info" (
	"one" boolean PRIMARY KEY NOT NULL,
	"id" text NOT NULL,
	"seed" integer NOT NULL,
	"rules" integer NOT NULL,
	"generation" bigint NOT NULL,
	"churn" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "receipts"."tokens" (
	"name" text collate "C" PRIMARY KEY NOT NULL,
	"hash" text collate "C" NOT NULL,
	"scopes" jsonb NOT NULL,
	"created_at" bigint NOT NULL,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "receipts"."tombstones" (
	"id" text collate "C" PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE INDEX "bindings_key_index" ON "receipts"."bindings" USING btree (lower("key"));--> statement-breakpoint
CREATE INDEX "bindings_harness_key_index" ON "receipts"."bindings" USING btree (lower("harness_key"));--> statement-breakpoint
CREATE INDEX "bindings_trajectory_id_index" ON "receipts"."bindings" USING btree ("trajectory_id");--> statement-breakpoint
CREATE INDEX "bindings_root_id_index" ON "receipts"."bindings" USING btree ("root_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "bindings_started_at_index" ON "receipts"."bindings" USING btree ("started_at") WHERE kind = 'MISSING';--> statement-breakpoint
CREATE INDEX "commit_states_authored_at_index" ON "receipts"."commit_states" USING btree ("authored_at");--> statement-breakpoint
CREATE INDEX "edges_session_id_index" ON "receipts"."edges" USING btree ("session_id");--> statement-breakpoint
CREATE INDEX "edges_shared_index" ON "receipts"."edges" USING btree ("sha") WHERE authored and share <= 0.5;--> statement-breakpoint
CREATE INDEX "folder_sightings_folder_repository_id_strength_index" ON "receipts"."folder_sightings" USING btree ("folder","repository_id","strength");--> statement-breakpoint
CREATE INDEX "relations_source_index" ON "receipts"."relations" USING btree ("source");--> statement-breakpoint
CREATE INDEX "session_claims_at_index" ON "receipts"."session_claims" USING btree ("at");--> statement-breakpoint
CREATE INDEX "session_claims_sha_at_index" ON "receipts"."session_claims" USING btree ("sha","at");--> statement-breakpoint
CREATE INDEX "session_claims_refuted_index" ON "receipts"."session_claims" USING btree ("session_id","at") WHERE verdict = 'REFUTED';--> statement-breakpoint
CREATE INDEX "session_details_cwd_index" ON "receipts"."session_details" USING btree ("cwd");--> statement-breakpoint
CREATE INDEX "session_files_path_repository_id_at_index" ON "receipts"."session_files" USING btree ("path","repository_id","at");--> statement-breakpoint
CREATE INDEX "session_files_uncommitted_index" ON "receipts"."session_files" USING btree ("path","repository_id","at") WHERE not committed;--> statement-breakpoint
CREATE INDEX "sessions_started_at_id_index" ON "receipts"."sessions" USING btree ("started_at","id");--> statement-breakpoint
CREATE INDEX "sessions_key_index" ON "receipts"."sessions" USING btree ("key");--> statement-breakpoint
CREATE INDEX "sessions_harness_key_index" ON "receipts"."sessions" USING btree ("harness_key");--> statement-breakpoint
CREATE INDEX "sessions_parent_id_index" ON "receipts"."sessions" USING btree ("parent_id") WHERE parent_id is not null;--> statement-breakpoint
CREATE INDEX "sessions_ended_at_index" ON "receipts"."sessions" USING btree ("ended_at") WHERE running;--> statement-breakpoint
CREATE INDEX "sessions_pointer_started_at_index" ON "receipts"."sessions" USING btree ("pointer","started_at") WHERE recorded;--> statement-breakpoint
CREATE INDEX "checkpoints_session_key_index" ON "receipts"."checkpoints" USING btree ("session_key");--> statement-breakpoint
CREATE INDEX "chunks_trajectory_id_last_at_index" ON "receipts"."chunks" USING btree ("trajectory_id","last_at");--> statement-breakpoint
CREATE INDEX "commands_at_index" ON "receipts"."commands" USING btree ("at");--> statement-breakpoint
CREATE INDEX "commands_ended_at_index" ON "receipts"."commands" USING btree ("ended_at");--> statement-breakpoint
CREATE INDEX "commands_cwd_index" ON "receipts"."commands" USING btree ("cwd");--> statement-breakpoint
CREATE INDEX "commands_number_index" ON "receipts"."commands" USING btree ("number") WHERE kind = 'pull_request';--> statement-breakpoint
CREATE INDEX "commands_key_at_index" ON "receipts"."commands" USING btree ("key","at");--> statement-breakpoint
CREATE INDEX "commands_printed_index" ON "receipts"."commands" USING btree (left("sha", 7));--> statement-breakpoint
CREATE INDEX "commit_files_file_name_at_index" ON "receipts"."commit_files" USING btree ("file_name","at");--> statement-breakpoint
CREATE INDEX "commit_files_late_index" ON "receipts"."commit_files" USING btree ("file_name","at") WHERE at > authored_at + 86400000;--> statement-breakpoint
CREATE INDEX "commit_files_path_at_index" ON "receipts"."commit_files" USING btree ("path","at");--> statement-breakpoint
CREATE INDEX "commit_files_renames_index" ON "receipts"."commit_files" USING btree ("path") WHERE old_path is not null;--> statement-breakpoint
CREATE INDEX "commit_files_old_name_at_index" ON "receipts"."commit_files" USING btree ("old_name","at") WHERE old_name is not null;--> statement-breakpoint
CREATE INDEX "commits_authored_at_sha_index" ON "receipts"."commits" USING btree ("authored_at","sha");--> statement-breakpoint
CREATE INDEX "commits_committed_at_sha_index" ON "receipts"."commits" USING btree ("committed_at","sha");--> statement-breakpoint
CREATE INDEX "edits_file_name_at_index" ON "receipts"."edits" USING btree ("file_name","at");--> statement-breakpoint
CREATE INDEX "edits_path_index" ON "receipts"."edits" USING btree ("path");--> statement-breakpoint
CREATE INDEX "edits_moved_from_index" ON "receipts"."edits" USING btree ("moved_from") WHERE moved_from is not null;--> statement-breakpoint
CREATE INDEX "records_started_at_index" ON "receipts"."records" USING btree ("started_at");--> statement-breakpoint
CREATE INDEX "records_ended_at_index" ON "receipts"."records" USING btree ("ended_at");--> statement-breakpoint
CREATE INDEX "trajectories_started_at_index" ON "receipts"."trajectories" USING btree ("started_at");--> statement-breakpoint
CREATE INDEX "corrections_subject_index" ON "receipts"."corrections" USING btree ("subject");--> statement-breakpoint
CREATE INDEX "grades_subject_index" ON "receipts"."grades" USING btree ("subject");--> statement-breakpoint
CREATE INDEX "reward_feed_session_id_index" ON "receipts"."reward_feed" USING btree ("session_id");
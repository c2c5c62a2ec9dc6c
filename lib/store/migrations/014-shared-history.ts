import { type ColumnDefinitionBuilder, type Kysely, sql } from "kysely";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

/** Captures and reports that are stored already stay whole. */
async function addPieces(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("pieces")
    .addColumn("digest", "text", (column) => column.primaryKey())
    .addColumn("uses", "integer", required)
    .addColumn("body", "bytea", required)
    .execute();
  await db.schema.alterTable("captures").addColumn("pieces", "text").execute();
  await db.schema.alterTable("snapshots").addColumn("report_pieces", "text").execute();
}

/** It starts empty, and is filled when this release ranks the stored clusters. */
async function addDrawings(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("drawings")
    .addColumn("digest", "text", (column) => column.primaryKey())
    .addColumn("body", "bytea", required)
    .execute();
  await db.schema.alterTable("screen_ranks").addColumn("drawing", "text").execute();
  await db.schema.createIndex("screen_ranks_by_drawing").on("screen_ranks").column("drawing").execute();
}

/** Every row of the table `sightings` is a row of the view that takes its name. */
async function foldSightings(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("sighting_moments")
    .addColumn("series", "text", required)
    .addColumn("position", "integer", required)
    .addColumn("snapshot_id", "text", required)
    .addColumn("seen_at", "text", required)
    .addColumn("precedence", "text", required)
    .addPrimaryKeyConstraint("sighting_moments_key", ["series", "position"])
    .execute();
  await db.schema
    .createTable("sighting_runs")
    .addColumn("cluster_key", "text", required)
    .addColumn("series", "text", required)
    .addColumn("first_position", "integer", required)
    .addColumn("last_position", "integer", required)
    .addColumn("live", "integer", required)
    .addColumn("state", "text")
    .addPrimaryKeyConstraint("sighting_runs_key", ["cluster_key", "series", "first_position"])
    .execute();

  const placed = sql`(
    select named.*, dense_rank() over (partition by series order by precedence) as place
    from (
      select sightings.*, case
        when state is null then precedence || ' gone'
        when live = 1 and source is not null then substr(precedence, 1, 1) || ' ' || substr(source, 1, 253)
        else precedence
      end as series
      from sightings left join snapshots on snapshots.id = snapshot_id
    ) as named
  ) as placed`;
  await sql`
    insert into sighting_moments (series, position, snapshot_id, seen_at, precedence)
    select distinct series, place, snapshot_id, seen_at, precedence from ${placed}`.execute(db);
  // Within a run the place and the row number rise together, so their difference names the run.
  await sql`
    insert into sighting_runs (cluster_key, series, first_position, last_position, live, state)
    select cluster_key, series, min(place), max(place), live, state
    from (
      select cluster_key, series, place, live, state,
        place - row_number() over (partition by cluster_key, series, state order by place) as run
      from ${placed}
    ) as numbered
    group by cluster_key, series, live, state, run`.execute(db);
  await db.schema.dropTable("sightings").execute();

  await db.schema
    .createIndex("sighting_moments_by_snapshot")
    .on("sighting_moments")
    .columns(["snapshot_id", "series", "position"])
    .execute();
  await db.schema
    .createIndex("sighting_runs_by_end")
    .on("sighting_runs")
    .columns(["series", "last_position", "first_position"])
    .execute();
  await sql`
    create view sightings as
    select snapshot_id, cluster_key, live, seen_at, precedence, state
    from sighting_moments as moment
    join sighting_runs as run
      on run.series = moment.series and moment.position between first_position and last_position`.execute(db);
}

export async function up(db: Kysely<unknown>): Promise<void> {
  await addPieces(db);
  await addDrawings(db);
  await foldSightings(db);
}

CREATE TABLE about (
	"key" TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY ("key")
);

CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);

INSERT INTO "alembic_version" VALUES('0005');

CREATE TABLE balances (
	account TEXT NOT NULL,
	asset TEXT NOT NULL,
	amount BIGINT NOT NULL CHECK (amount >= 0),
	PRIMARY KEY (account, asset)
);

CREATE TABLE board_listings (
	task_id BIGINT NOT NULL,
	audience TEXT NOT NULL,
	state TEXT NOT NULL,
	template TEXT NOT NULL,
	guild TEXT NOT NULL,
	rarity BIGINT NOT NULL,
	PRIMARY KEY (task_id, audience),
	CHECK (template IN ('piecework', 'contest') AND rarity >= 0),
	FOREIGN KEY(task_id) REFERENCES board_tasks (id)
);

CREATE TABLE board_owners (
	member TEXT NOT NULL,
	owner TEXT NOT NULL,
	PRIMARY KEY (member)
);

CREATE TABLE board_postings (
	"key" TEXT NOT NULL,
	due_at BIGINT,
	PRIMARY KEY ("key")
);

CREATE TABLE board_purses (
	npc TEXT NOT NULL,
	granted BIGINT NOT NULL CHECK (granted >= 0),
	PRIMARY KEY (npc)
);

CREATE TABLE board_submissions (
	task_id BIGINT NOT NULL,
	member TEXT NOT NULL,
	text TEXT NOT NULL,
	answers TEXT NOT NULL,
	PRIMARY KEY (task_id, member),
	FOREIGN KEY(task_id) REFERENCES board_tasks (id)
);

CREATE TABLE board_tasks (
	id INTEGER NOT NULL,
	state TEXT NOT NULL,
	publisher TEXT NOT NULL,
	holder TEXT,
	winner TEXT,
	asset TEXT NOT NULL,
	reward BIGINT NOT NULL,
	due_at BIGINT,
	record TEXT NOT NULL,
	PRIMARY KEY (id),
	CHECK (state IN ('pending_approval', 'open', 'in_contest', 'reviewing', 'claimed', 'submitted', 'rework', 'disputed', 'settled', 'cancelled', 'refunded')),
	CHECK (reward > 0),
	CHECK (state NOT IN ('claimed', 'submitted', 'rework') OR holder IS NOT NULL),
	CHECK (state NOT IN ('pending_approval', 'open', 'in_contest', 'reviewing') OR holder IS NULL),
	CHECK (holder <> publisher AND winner <> publisher),
	CHECK ((state = 'settled') = (winner IS NOT NULL)),
	CHECK (state NOT IN ('settled', 'cancelled', 'refunded') OR due_at IS NULL)
);

CREATE TABLE call_log (
	id INTEGER NOT NULL,
	at_ms BIGINT NOT NULL,
	player TEXT NOT NULL,
	npc TEXT,
	tool TEXT NOT NULL,
	status TEXT NOT NULL,
	draft_id BIGINT,
	reward_value BIGINT,
	sent TEXT NOT NULL,
	answer TEXT NOT NULL,
	PRIMARY KEY (id)
);

CREATE TABLE campaigns (
	id TEXT NOT NULL,
	seed TEXT NOT NULL,
	draws BIGINT NOT NULL,
	rolls BIGINT NOT NULL,
	scene TEXT NOT NULL,
	PRIMARY KEY (id),
	CHECK (length(seed) = 64 AND rolls >= 0 AND draws >= rolls)
);

CREATE TABLE clears (
	player TEXT NOT NULL,
	stage TEXT NOT NULL,
	difficulty TEXT NOT NULL,
	mark BIGINT NOT NULL,
	PRIMARY KEY (player, stage, difficulty)
);

CREATE TABLE draft_versions (
	draft_id BIGINT NOT NULL,
	version BIGINT NOT NULL,
	terms TEXT NOT NULL,
	reward_value BIGINT NOT NULL,
	final_min BIGINT NOT NULL,
	final_max BIGINT NOT NULL,
	ceiling BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	PRIMARY KEY (draft_id, version),
	CHECK (reward_value BETWEEN final_min AND ceiling),
	FOREIGN KEY(draft_id) REFERENCES drafts (id)
);

CREATE TABLE drafts (
	id INTEGER NOT NULL,
	player TEXT NOT NULL,
	npc TEXT NOT NULL,
	status TEXT NOT NULL,
	chapter BIGINT NOT NULL,
	affinity BIGINT NOT NULL,
	created_at BIGINT NOT NULL,
	PRIMARY KEY (id),
	CHECK (status IN ('pending', 'confirmed', 'cancelled', 'replaced'))
);

CREATE TABLE events (
	id INTEGER NOT NULL,
	position BIGINT,
	type TEXT NOT NULL,
	player TEXT,
	data TEXT NOT NULL,
	at BIGINT NOT NULL,
	PRIMARY KEY (id)
);

CREATE TABLE game_exports (
	quest_id BIGINT NOT NULL,
	game_id BIGINT NOT NULL,
	title TEXT NOT NULL,
	PRIMARY KEY (quest_id),
	FOREIGN KEY(quest_id) REFERENCES quests (id),
	UNIQUE (game_id)
);

CREATE TABLE ledger (
	id INTEGER NOT NULL,
	source TEXT NOT NULL,
	target TEXT NOT NULL,
	asset TEXT NOT NULL,
	amount BIGINT NOT NULL,
	reason TEXT NOT NULL,
	at BIGINT NOT NULL,
	PRIMARY KEY (id),
	CHECK (amount > 0 AND source <> target)
);

CREATE TABLE notices (
	id INTEGER NOT NULL,
	audience TEXT NOT NULL,
	about TEXT NOT NULL,
	text TEXT NOT NULL,
	at BIGINT NOT NULL,
	PRIMARY KEY (id)
);

CREATE TABLE players (
	player TEXT NOT NULL,
	chapter BIGINT CHECK (chapter >= 1),
	level BIGINT CHECK (level >= 1),
	npc TEXT, unlocked_stages TEXT,
	PRIMARY KEY (player)
);

CREATE TABLE progress_reports (
	player TEXT NOT NULL,
	event_id TEXT NOT NULL,
	PRIMARY KEY (player, event_id)
);

CREATE TABLE purchases (
	id INTEGER NOT NULL,
	campaign TEXT NOT NULL,
	payer TEXT NOT NULL,
	state TEXT NOT NULL,
	target TEXT NOT NULL,
	quantity BIGINT NOT NULL,
	delivers BIGINT NOT NULL,
	total BIGINT NOT NULL,
	deposit BIGINT NOT NULL,
	code TEXT,
	evidence TEXT NOT NULL,
	note TEXT NOT NULL,
	at BIGINT NOT NULL,
	PRIMARY KEY (id),
	CHECK (state IN ('unpriced', 'pending', 'declined', 'deposit_paid', 'paid')),
	CHECK (quantity >= 1 AND delivers IN (0, 1) AND deposit >= 0),
	CHECK ((state = 'unpriced' AND code IS NOT NULL AND total = 0 AND delivers = 0) OR (state <> 'unpriced' AND code IS NULL AND total > deposit)),
	CHECK (state <> 'deposit_paid' OR deposit > 0)
);

CREATE TABLE quests (
	id INTEGER NOT NULL,
	draft_id BIGINT NOT NULL,
	player TEXT NOT NULL,
	npc TEXT NOT NULL,
	status TEXT NOT NULL,
	terms TEXT NOT NULL,
	reward_value BIGINT NOT NULL,
	script TEXT NOT NULL,
	get_speech TEXT NOT NULL,
	finish_speech TEXT NOT NULL,
	confirmed_at BIGINT NOT NULL, clear_mark BIGINT DEFAULT '0' NOT NULL, closed_at BIGINT, outcome TEXT,
	PRIMARY KEY (id),
	CHECK (status IN ('active', 'completed', 'abandoned')),
	UNIQUE (draft_id),
	FOREIGN KEY(draft_id) REFERENCES drafts (id)
);

CREATE TABLE relations (
	player TEXT NOT NULL,
	npc TEXT NOT NULL,
	affinity BIGINT CHECK (affinity BETWEEN 0 AND 100),
	drafts_made BIGINT DEFAULT '0' NOT NULL,
	refused_at BIGINT, day BIGINT DEFAULT '0' NOT NULL, value_granted BIGINT DEFAULT '0' NOT NULL, talk_quests_granted BIGINT DEFAULT '0' NOT NULL, affinity_granted BIGINT DEFAULT '0' NOT NULL,
	PRIMARY KEY (player, npc)
);

CREATE TABLE rolls (
	campaign TEXT NOT NULL,
	number BIGINT NOT NULL,
	player TEXT NOT NULL,
	first_draw BIGINT NOT NULL,
	next_draw BIGINT NOT NULL,
	record TEXT NOT NULL,
	at BIGINT NOT NULL,
	PRIMARY KEY (campaign, number),
	CHECK (number >= 1 AND first_draw >= 0 AND next_draw > first_draw),
	FOREIGN KEY(campaign) REFERENCES campaigns (id)
);

CREATE TABLE seats (
	player TEXT NOT NULL,
	campaign TEXT NOT NULL,
	sheet TEXT,
	PRIMARY KEY (player),
	CHECK (campaign = 'player:' || player OR substr(campaign, 1, 6) = 'table:')
);

CREATE TABLE stored_replies (
	player TEXT NOT NULL,
	"key" TEXT NOT NULL,
	digest TEXT NOT NULL,
	reply TEXT NOT NULL,
	at BIGINT NOT NULL,
	PRIMARY KEY (player, "key")
);

CREATE TABLE tokens (
	id INTEGER NOT NULL,
	digest TEXT NOT NULL,
	player TEXT NOT NULL,
	roles TEXT NOT NULL,
	created_at BIGINT NOT NULL,
	revoked_at BIGINT,
	PRIMARY KEY (id),
	UNIQUE (digest)
);

CREATE UNIQUE INDEX one_pending_draft ON drafts (player, npc) WHERE status = 'pending';

CREATE INDEX quests_by_player ON quests (player, id);

CREATE INDEX quests_by_status ON quests (player, status, id);

CREATE INDEX quests_by_npc ON quests (player, npc, id);

CREATE TRIGGER ledger_no_update BEFORE update ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE TRIGGER ledger_no_delete BEFORE delete ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

CREATE UNIQUE INDEX events_numbered ON events (position) WHERE position IS NOT NULL;

CREATE UNIQUE INDEX events_waiting ON events (id) WHERE position IS NULL;

CREATE INDEX notices_by_audience ON notices (audience, id);

CREATE INDEX board_timers ON board_tasks (due_at, id) WHERE due_at IS NOT NULL;

CREATE INDEX board_holds ON board_tasks (holder, id) WHERE state = 'claimed';

CREATE INDEX board_listings_by_state ON board_listings (audience, state, template, (task_id + 1));

CREATE INDEX board_listings_by_state_guild ON board_listings (audience, state, template, guild, (task_id + 2));

CREATE INDEX board_listings_by_state_rarity ON board_listings (audience, state, template, rarity, (task_id + 3));

CREATE INDEX board_listings_by_state_guild_rarity ON board_listings (audience, state, template, guild, rarity, (task_id + 4));

CREATE INDEX seats_by_campaign ON seats (campaign);

CREATE INDEX rolls_by_player ON rolls (campaign, player, number);

CREATE INDEX open_purchases_by_payer ON purchases (payer, id) WHERE state IN ('pending', 'deposit_paid');

CREATE INDEX open_purchases_by_campaign ON purchases (campaign, id) WHERE state IN ('pending', 'deposit_paid');

CREATE UNIQUE INDEX one_pending_purchase ON purchases (payer, target, quantity, total, deposit) WHERE state = 'pending';

CREATE INDEX rolls_by_time ON rolls (at, number);

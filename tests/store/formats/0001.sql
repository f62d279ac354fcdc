BEGIN TRANSACTION;
CREATE TABLE about (
	"key" TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY ("key")
);
INSERT INTO "about" VALUES('world','village');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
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
INSERT INTO "draft_versions" VALUES(1,0,'{"task_type":"greet","title":"An errand","rewards":[{"item_name":"gold","count":30000}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Elder","finish_npc":"Elder"}',30000,20000,60000,45000,1800000000);
INSERT INTO "draft_versions" VALUES(2,0,'{"task_type":"clear_and_gather","title":"An errand","rewards":[{"item_name":"gold","count":60000}],"finish_requirements":[{"stage_name":"Mine","difficulty":"easy"}],"finish_submit_items":[{"item_name":"Iron Ore","count":4}],"finish_contain_items":[],"get_npc":"Smith","finish_npc":"Smith"}',60000,48400,140800,90000,1800000000);
INSERT INTO "draft_versions" VALUES(2,1,'{"task_type":"clear_and_gather","title":"An errand","rewards":[{"item_name":"gold","count":70000},{"item_name":"Potion","count":2}],"finish_requirements":[{"stage_name":"Mine","difficulty":"easy"}],"finish_submit_items":[{"item_name":"Iron Ore","count":4}],"finish_contain_items":[],"get_npc":"Smith","finish_npc":"Smith"}',71000,48400,140800,90000,1800000000);
INSERT INTO "draft_versions" VALUES(3,0,'{"task_type":"greet","title":"An errand","rewards":[{"item_name":"gold","count":30000}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Smith","finish_npc":"Smith"}',30000,22000,66000,45000,1800000000);
INSERT INTO "draft_versions" VALUES(3,1,'{"task_type":"greet","title":"An errand","rewards":[{"item_name":"gold","count":35000}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Smith","finish_npc":"Smith"}',35000,22000,66000,45000,1800000000);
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
INSERT INTO "drafts" VALUES(1,'player','Elder','cancelled',2,30,1800000000);
INSERT INTO "drafts" VALUES(2,'player','Smith','confirmed',2,55,1800000000);
INSERT INTO "drafts" VALUES(3,'player','Smith','pending',2,55,1800000000);
CREATE TABLE game_exports (
	quest_id BIGINT NOT NULL,
	game_id BIGINT NOT NULL,
	title TEXT NOT NULL,
	PRIMARY KEY (quest_id),
	FOREIGN KEY(quest_id) REFERENCES quests (id),
	UNIQUE (game_id)
);
CREATE TABLE players (
	player TEXT NOT NULL,
	chapter BIGINT CHECK (chapter >= 1),
	level BIGINT CHECK (level >= 1),
	npc TEXT,
	PRIMARY KEY (player)
);
INSERT INTO "players" VALUES('player',2,5,'Smith');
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
	confirmed_at BIGINT NOT NULL,
	PRIMARY KEY (id),
	CHECK (status IN ('active', 'completed', 'abandoned')),
	UNIQUE (draft_id),
	FOREIGN KEY(draft_id) REFERENCES drafts (id)
);
INSERT INTO "quests" VALUES(1,2,'player','Smith','active','{"task_type":"clear_and_gather","title":"矿洞的铁","rewards":[{"item_name":"gold","count":70000},{"item_name":"Potion","count":2}],"finish_requirements":[{"stage_name":"Mine","difficulty":"easy"}],"finish_submit_items":[{"item_name":"Iron Ore","count":4}],"finish_contain_items":[],"get_npc":"Smith","finish_npc":"Smith"}',71000,'{"description":"As agreed.","get_dialogue":[{"name":"Smith","title":"Blacksmith","text":"Take draft-2.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}],"finish_dialogue":[{"name":"Smith","title":"Blacksmith","text":"Done with draft-2.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}]}','take draft-2. yes.','done with draft-2. yes.',1800000000);
CREATE TABLE relations (
	player TEXT NOT NULL,
	npc TEXT NOT NULL,
	affinity BIGINT CHECK (affinity BETWEEN 0 AND 100),
	drafts_made BIGINT DEFAULT '0' NOT NULL,
	refused_at BIGINT,
	PRIMARY KEY (player, npc)
);
INSERT INTO "relations" VALUES('player','Smith',55,2,NULL);
INSERT INTO "relations" VALUES('player','Elder',NULL,1,1800000000);
CREATE UNIQUE INDEX one_pending_draft ON drafts (player, npc) WHERE status = 'pending';
CREATE INDEX quests_by_player ON quests (player, id);
CREATE INDEX quests_by_status ON quests (player, status, id);
COMMIT;

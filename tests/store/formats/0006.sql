BEGIN TRANSACTION;
CREATE TABLE about (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "about" VALUES('world','harrow');
INSERT INTO "about" VALUES('edition','6a935551b67022b632a18b885c117468ddf149f243ccd81b03f164e3d3d28009');
INSERT INTO "about" VALUES('names','[{"kind":"item","name":"gold","role":"gold"},{"kind":"item","name":"xp","role":"xp"},{"kind":"item","name":"reputation","id":"reputation","role":"reputation"},{"kind":"item","name":"Pelt"},{"kind":"item","name":"Ledger"},{"kind":"item","name":"Salve"},{"kind":"item","name":"Torch"},{"kind":"item","name":"Cloak"},{"kind":"item","name":"Star Iron"},{"kind":"stage","name":"Mine"},{"kind":"stage","name":"Cellars"},{"kind":"stage","name":"Crater"},{"kind":"npc","name":"Captain"},{"kind":"npc","name":"Clerk"},{"kind":"npc","name":"Smith"},{"kind":"npc","name":"Keeper"},{"kind":"npc","name":"Hermit"},{"kind":"target","name":"Rat"},{"kind":"target","name":"Rat-catcher"},{"kind":"target","name":"Ogre"},{"kind":"target","name":"Wyrm"},{"kind":"target","name":"Well"},{"kind":"target","name":"Beacon"},{"kind":"target","name":"Pier"},{"kind":"target","name":"Alley"},{"kind":"target","name":"Pilgrim"}]');
INSERT INTO "about" VALUES('board_clock','1800000000');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE balances (
	account TEXT NOT NULL, 
	asset TEXT NOT NULL, 
	amount BIGINT NOT NULL CHECK (amount >= 0), 
	PRIMARY KEY (account, asset)
);
INSERT INTO "balances" VALUES('npc:Smith','gold',2330);
INSERT INTO "balances" VALUES('escrow:board-1','gold',100);
INSERT INTO "balances" VALUES('escrow:board-2','gold',70);
INSERT INTO "balances" VALUES('player:ann','Pelt',2);
INSERT INTO "balances" VALUES('player:ann','gold',2850);
INSERT INTO "balances" VALUES('escrow:board-3','gold',0);
INSERT INTO "balances" VALUES('player:bo','gold',300);
INSERT INTO "balances" VALUES('escrow:board-4','gold',50);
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
INSERT INTO "board_listings" VALUES(1,'everyone','claimed','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(1,'npc:Smith','claimed','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(2,'everyone','claimed','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(2,'npc:Smith','claimed','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(2,'player:ann','claimed','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(1,'player:ann','claimed','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(3,'everyone','settled','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(3,'player:ann','settled','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(3,'player:bo','settled','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(4,'everyone','open','piecework','Hall',0);
INSERT INTO "board_listings" VALUES(4,'player:ann','open','piecework','Hall',0);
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
INSERT INTO "board_postings" VALUES('Smith
Mine job',NULL);
INSERT INTO "board_postings" VALUES('Smith
Rat job',NULL);
CREATE TABLE board_purses (
	npc TEXT NOT NULL, 
	granted BIGINT NOT NULL CHECK (granted >= 0), 
	PRIMARY KEY (npc)
);
INSERT INTO "board_purses" VALUES('Smith',2500);
CREATE TABLE board_submissions (
	task_id BIGINT NOT NULL, 
	member TEXT NOT NULL, 
	text TEXT NOT NULL, 
	answers TEXT NOT NULL, 
	PRIMARY KEY (task_id, member), 
	FOREIGN KEY(task_id) REFERENCES board_tasks (id)
);
INSERT INTO "board_submissions" VALUES(3,'player:bo','La','[]');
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
INSERT INTO "board_tasks" VALUES(1,'claimed','npc:Smith','player:ann',NULL,'gold',100,1800082800,'{"terms":{"guild":"Hall","template":"piecework","title":"Mine job","brief":"","checklist":[{"stage_name":"Mine","difficulty":"easy"},{"item_name":"Pelt","count":2}],"reward":100},"publisher":"npc:Smith","asset":"gold","rarity":0,"state":"claimed","created_at":1800000000,"deadline":1800180000,"changed_at":1800000000,"entries":[{"member":"player:ann","clear_mark":1}],"waits_until":1800086400,"warn_at":1800082800,"posting":"Smith\nMine job"}');
INSERT INTO "board_tasks" VALUES(2,'claimed','npc:Smith','player:ann',NULL,'gold',70,1800082800,'{"terms":{"guild":"Hall","template":"piecework","title":"Rat job","brief":"","checklist":[{"action":"defeat","target":"Rat","count":2}],"reward":70},"publisher":"npc:Smith","asset":"gold","rarity":0,"state":"claimed","created_at":1800000000,"deadline":1800180000,"changed_at":1800000000,"entries":[{"member":"player:ann","clear_mark":1,"starts":[6]}],"waits_until":1800086400,"warn_at":1800082800,"posting":"Smith\nRat job"}');
INSERT INTO "board_tasks" VALUES(3,'settled','player:ann','player:bo','player:bo','gold',300,NULL,'{"terms":{"guild":"Hall","template":"piecework","title":"A song","brief":"For the harvest.","checklist":[{"text":"It rhymes"},{"text":"It is short"}],"reward":300},"publisher":"player:ann","asset":"gold","rarity":0,"state":"settled","created_at":1800000000,"deadline":1800864000,"changed_at":1800000000,"entries":[{"member":"player:bo","clear_mark":0,"submitted_at":1800000000,"met":[false,false]}],"winner":"player:bo"}');
INSERT INTO "board_tasks" VALUES(4,'open','player:ann',NULL,NULL,'gold',50,1800864000,'{"terms":{"guild":"Hall","template":"piecework","title":"A song","brief":"For the harvest.","checklist":[{"text":"It rhymes"},{"text":"It is short"}],"reward":50},"publisher":"player:ann","asset":"gold","rarity":0,"state":"open","created_at":1800000000,"deadline":1800864000,"changed_at":1800000000}');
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
	answer TEXT NOT NULL, causes TEXT, 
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
INSERT INTO "campaigns" VALUES('player:ann','3b2a4a73f0fee251701311ee9c6635d28d832cd875ad3baf8392a11578bf9b3d',1,1,'{"minutes":480,"whereabouts":{},"closed":{},"cut":{},"events":{},"haggles":{},"limits":{}}');
CREATE TABLE clears (
	player TEXT NOT NULL, 
	stage TEXT NOT NULL, 
	difficulty TEXT NOT NULL, 
	mark BIGINT NOT NULL, 
	PRIMARY KEY (player, stage, difficulty)
);
INSERT INTO "clears" VALUES('ann','Mine','easy',1);
CREATE TABLE deeds (
	player TEXT NOT NULL, 
	action TEXT NOT NULL, 
	target TEXT NOT NULL, 
	total BIGINT NOT NULL, 
	PRIMARY KEY (player, action, target)
);
INSERT INTO "deeds" VALUES('ann','defeat','Rat',7);
INSERT INTO "deeds" VALUES('ann','use','Well',1);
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
INSERT INTO "draft_versions" VALUES(1,0,'{"task_type":"story","title":"A tale","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":2},{"action":"use","target":"Well","count":1}]}',200,180,540,260,1800000000);
INSERT INTO "draft_versions" VALUES(2,0,'{"task_type":"story","title":"Rats, then the pier","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":3},{"action":"visit","target":"Pier","count":1}],"in_order":true}',200,180,540,260,1800000000);
INSERT INTO "draft_versions" VALUES(3,0,'{"task_type":"story","title":"The alley","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Clerk","finish_npc":"Clerk","steps":[{"action":"search","target":"Alley","count":1},{"action":"defeat","target":"Rat","count":2}]}',200,180,540,260,1800000000);
CREATE TABLE "drafts" (
	id INTEGER NOT NULL, 
	player TEXT NOT NULL, 
	npc TEXT NOT NULL, 
	status TEXT NOT NULL, 
	chapter BIGINT NOT NULL, 
	affinity BIGINT NOT NULL, 
	created_at BIGINT NOT NULL, pricing TEXT, 
	PRIMARY KEY (id AUTOINCREMENT), 
	CHECK (status IN ('pending', 'confirmed', 'cancelled', 'replaced'))
);
INSERT INTO "drafts" VALUES(1,'ann','Captain','confirmed',1,0,1800000000,'band');
INSERT INTO "drafts" VALUES(2,'ann','Captain','confirmed',1,2,1800000000,'band');
INSERT INTO "drafts" VALUES(3,'ann','Clerk','pending',1,0,1800000000,'band');
CREATE TABLE events (
	id INTEGER NOT NULL, 
	position BIGINT, 
	type TEXT NOT NULL, 
	player TEXT, 
	data TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "events" VALUES(1,1,'board_task_posted',NULL,'{"task_id":"board-1","by":"npc:Smith","state":"open","guild":"Hall","quoted_title":"Mine job","publisher":"npc:Smith","holder":null,"winner":null,"reward":100}',1800000000);
INSERT INTO "events" VALUES(2,2,'board_task_posted',NULL,'{"task_id":"board-2","by":"npc:Smith","state":"open","guild":"Hall","quoted_title":"Rat job","publisher":"npc:Smith","holder":null,"winner":null,"reward":70}',1800000000);
INSERT INTO "events" VALUES(3,3,'progress_reported','ann','{"event_id":"e0","cleared":[{"stage_name":"Mine","difficulty":"easy"}],"gained":[{"item_name":"gold","count":3000},{"item_name":"Pelt","count":2}],"lost":[],"did":[{"action":"defeat","target":"Rat","count":3}]}',1800000000);
INSERT INTO "events" VALUES(4,4,'draft_created','ann','{"draft_id":"draft-1","giver":"Captain","task_type":"story","title":"A tale","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":2},{"action":"use","target":"Well","count":1}],"reward_value":200}',1800000000);
INSERT INTO "events" VALUES(5,5,'task_confirmed','ann','{"task_type":"story","title":"A tale","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":2},{"action":"use","target":"Well","count":1}],"in_order":null,"quest_object":null,"deadline_minutes":null,"follows":null,"reward_choices":null,"task_id":"quest-1","description":"As agreed.","reward_value":200,"giver":"Captain","draft_id":"draft-1","get_dialogue":[{"name":"Captain","title":"","text":"Take draft-1.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}],"finish_dialogue":[{"name":"Captain","title":"","text":"Done with draft-1.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}]}',1800000000);
INSERT INTO "events" VALUES(6,6,'progress_reported','ann','{"event_id":"e1","cleared":[],"gained":[],"lost":[],"did":[{"action":"defeat","target":"Rat","count":2},{"action":"use","target":"Well","count":1}]}',1800000000);
INSERT INTO "events" VALUES(7,7,'task_progressed','ann','{"task_id":"quest-1","title":"A tale","objectives":[{"kind":"defeat","name":"Rat","have":2,"need":2,"met":true},{"kind":"use","name":"Well","have":1,"need":1,"met":true}]}',1800000000);
INSERT INTO "events" VALUES(8,8,'task_ready','ann','{"task_id":"quest-1","title":"A tale","finish_npc":"Captain"}',1800000000);
INSERT INTO "events" VALUES(9,9,'task_completed','ann','{"task_id":"quest-1","title":"A tale","giver":"Captain","rewards":[{"item_name":"gold","count":200}],"handed_in":[],"finish_dialogue":[{"name":"Captain","title":"","text":"Done with draft-1.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}],"paid":true}',1800000000);
INSERT INTO "events" VALUES(10,10,'affinity_changed','ann','{"npc":"Captain","delta":2,"affinity":2,"reason":"quest-1"}',1800000000);
INSERT INTO "events" VALUES(11,11,'draft_created','ann','{"draft_id":"draft-2","giver":"Captain","task_type":"story","title":"Rats, then the pier","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":3},{"action":"visit","target":"Pier","count":1}],"in_order":true,"reward_value":200}',1800000000);
INSERT INTO "events" VALUES(12,12,'task_confirmed','ann','{"task_type":"story","title":"Rats, then the pier","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":3},{"action":"visit","target":"Pier","count":1}],"in_order":true,"quest_object":null,"deadline_minutes":null,"follows":null,"reward_choices":null,"task_id":"quest-2","description":"As agreed.","reward_value":200,"giver":"Captain","draft_id":"draft-2","get_dialogue":[{"name":"Captain","title":"","text":"Take draft-2.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}],"finish_dialogue":[{"name":"Captain","title":"","text":"Done with draft-2.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}]}',1800000000);
INSERT INTO "events" VALUES(13,13,'progress_reported','ann','{"event_id":"e2","cleared":[],"gained":[],"lost":[],"did":[{"action":"defeat","target":"Rat","count":1}]}',1800000000);
INSERT INTO "events" VALUES(14,14,'task_progressed','ann','{"task_id":"quest-2","title":"Rats, then the pier","objectives":[{"kind":"defeat","name":"Rat","have":1,"need":3,"met":false},{"kind":"visit","name":"Pier","have":0,"need":1,"met":false}]}',1800000000);
INSERT INTO "events" VALUES(15,15,'board_task_changed','ann','{"task_id":"board-2","by":"player:ann","action":"claim","previous_state":"open","state":"claimed","guild":"Hall","quoted_title":"Rat job","publisher":"npc:Smith","holder":"player:ann","winner":null,"reward":70}',1800000000);
INSERT INTO "events" VALUES(16,16,'notice',NULL,'{"audience":"npc:Smith","about":"board-2","text":"player:ann now holds it. (Quoted title: \"Rat job\")"}',1800000000);
INSERT INTO "events" VALUES(17,17,'board_task_changed','ann','{"task_id":"board-1","by":"player:ann","action":"claim","previous_state":"open","state":"claimed","guild":"Hall","quoted_title":"Mine job","publisher":"npc:Smith","holder":"player:ann","winner":null,"reward":100}',1800000000);
INSERT INTO "events" VALUES(18,18,'notice',NULL,'{"audience":"npc:Smith","about":"board-1","text":"player:ann now holds it. (Quoted title: \"Mine job\")"}',1800000000);
INSERT INTO "events" VALUES(19,19,'progress_reported','ann','{"event_id":"e3","cleared":[],"gained":[],"lost":[],"did":[{"action":"defeat","target":"Rat","count":1}]}',1800000000);
INSERT INTO "events" VALUES(20,20,'task_progressed','ann','{"task_id":"quest-2","title":"Rats, then the pier","objectives":[{"kind":"defeat","name":"Rat","have":2,"need":3,"met":false},{"kind":"visit","name":"Pier","have":0,"need":1,"met":false}]}',1800000000);
INSERT INTO "events" VALUES(21,21,'board_task_posted','ann','{"task_id":"board-3","by":"player:ann","state":"open","guild":"Hall","quoted_title":"A song","publisher":"player:ann","holder":null,"winner":null,"reward":300}',1800000000);
INSERT INTO "events" VALUES(22,22,'draft_created','ann','{"draft_id":"draft-3","giver":"Clerk","task_type":"story","title":"The alley","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Clerk","finish_npc":"Clerk","steps":[{"action":"search","target":"Alley","count":1},{"action":"defeat","target":"Rat","count":2}],"reward_value":200}',1800000000);
INSERT INTO "events" VALUES(23,23,'board_task_changed','bo','{"task_id":"board-3","by":"player:bo","action":"claim","previous_state":"open","state":"claimed","guild":"Hall","quoted_title":"A song","publisher":"player:ann","holder":"player:bo","winner":null,"reward":300}',1800000000);
INSERT INTO "events" VALUES(24,24,'notice','ann','{"audience":"player:ann","about":"board-3","text":"player:bo now holds it. (Quoted title: \"A song\")"}',1800000000);
INSERT INTO "events" VALUES(25,25,'board_task_changed','bo','{"task_id":"board-3","by":"player:bo","action":"submit","previous_state":"claimed","state":"submitted","guild":"Hall","quoted_title":"A song","publisher":"player:ann","holder":"player:bo","winner":null,"reward":300}',1800000000);
INSERT INTO "events" VALUES(26,26,'notice','ann','{"audience":"player:ann","about":"board-3","text":"player:bo submitted work. Review it by 2027-01-17T08:00:00Z. (Quoted title: \"A song\")"}',1800000000);
INSERT INTO "events" VALUES(27,27,'board_task_changed','ann','{"task_id":"board-3","by":"player:ann","action":"accept","previous_state":"submitted","state":"settled","guild":"Hall","quoted_title":"A song","publisher":"player:ann","holder":"player:bo","winner":"player:bo","reward":300}',1800000000);
INSERT INTO "events" VALUES(28,28,'notice','ann','{"audience":"player:ann","about":"board-3","text":"Settled: player:bo is paid 300 gold. (Quoted title: \"A song\")"}',1800000000);
INSERT INTO "events" VALUES(29,29,'notice','bo','{"audience":"player:bo","about":"board-3","text":"Settled: player:bo is paid 300 gold. (Quoted title: \"A song\")"}',1800000000);
INSERT INTO "events" VALUES(30,30,'board_task_posted','ann','{"task_id":"board-4","by":"player:ann","state":"open","guild":"Hall","quoted_title":"A song","publisher":"player:ann","holder":null,"winner":null,"reward":50}',1800000000);
CREATE TABLE exchanges (
	player TEXT NOT NULL, 
	npc TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	text TEXT NOT NULL, 
	speech TEXT NOT NULL, 
	PRIMARY KEY (player, npc, number)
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
INSERT INTO "ledger" VALUES(1,'world','npc:Smith','gold',2500,'purse',1800000000);
INSERT INTO "ledger" VALUES(2,'npc:Smith','escrow:board-1','gold',100,'board-1',1800000000);
INSERT INTO "ledger" VALUES(3,'npc:Smith','escrow:board-2','gold',70,'board-2',1800000000);
INSERT INTO "ledger" VALUES(4,'world','player:ann','Pelt',2,'report:e0',1800000000);
INSERT INTO "ledger" VALUES(5,'world','player:ann','gold',3000,'report:e0',1800000000);
INSERT INTO "ledger" VALUES(6,'world','player:ann','gold',200,'quest-1',1800000000);
INSERT INTO "ledger" VALUES(7,'player:ann','escrow:board-3','gold',300,'board-3',1800000000);
INSERT INTO "ledger" VALUES(8,'escrow:board-3','player:bo','gold',300,'board-3',1800000000);
INSERT INTO "ledger" VALUES(9,'player:ann','escrow:board-4','gold',50,'board-4',1800000000);
CREATE TABLE notes (
	player TEXT NOT NULL, 
	npc TEXT NOT NULL, 
	text TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	PRIMARY KEY (player, npc, text)
);
CREATE TABLE "notices" (
	id INTEGER NOT NULL, 
	audience TEXT NOT NULL, 
	about TEXT NOT NULL, 
	text TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY (id AUTOINCREMENT)
);
INSERT INTO "notices" VALUES(1,'npc:Smith','board-2','player:ann now holds it. (Quoted title: "Rat job")',1800000000);
INSERT INTO "notices" VALUES(2,'npc:Smith','board-1','player:ann now holds it. (Quoted title: "Mine job")',1800000000);
INSERT INTO "notices" VALUES(3,'player:ann','board-3','player:bo now holds it. (Quoted title: "A song")',1800000000);
INSERT INTO "notices" VALUES(4,'player:ann','board-3','player:bo submitted work. Review it by 2027-01-17T08:00:00Z. (Quoted title: "A song")',1800000000);
INSERT INTO "notices" VALUES(5,'player:ann','board-3','Settled: player:bo is paid 300 gold. (Quoted title: "A song")',1800000000);
INSERT INTO "notices" VALUES(6,'player:bo','board-3','Settled: player:bo is paid 300 gold. (Quoted title: "A song")',1800000000);
CREATE TABLE players (
	player TEXT NOT NULL, 
	chapter BIGINT CHECK (chapter >= 1), 
	level BIGINT CHECK (level >= 1), 
	npc TEXT, unlocked_stages TEXT, hosted BIGINT, game_minutes BIGINT, earnings TEXT, 
	PRIMARY KEY (player)
);
INSERT INTO "players" VALUES('ann',NULL,NULL,NULL,NULL,1,NULL,NULL);
CREATE TABLE progress_reports (
	player TEXT NOT NULL, 
	event_id TEXT NOT NULL, digest TEXT, 
	PRIMARY KEY (player, event_id)
);
INSERT INTO "progress_reports" VALUES('ann','e0','1b880b9480bf');
INSERT INTO "progress_reports" VALUES('ann','e1','673b1b09bb5d');
INSERT INTO "progress_reports" VALUES('ann','e2','4905dd89a44d');
INSERT INTO "progress_reports" VALUES('ann','e3','4905dd89a44d');
CREATE TABLE "purchases" (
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
	PRIMARY KEY (id AUTOINCREMENT), 
	CHECK (state IN ('unpriced', 'pending', 'declined', 'deposit_paid', 'paid')), 
	CHECK (quantity >= 1 AND delivers IN (0, 1) AND deposit >= 0), 
	CHECK ((state = 'unpriced' AND code IS NOT NULL AND total = 0 AND delivers = 0) OR (state <> 'unpriced' AND code IS NULL AND total > deposit)), 
	CHECK (state <> 'deposit_paid' OR deposit > 0)
);
CREATE TABLE "quests" (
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
	clear_mark BIGINT DEFAULT '0' NOT NULL, 
	closed_at BIGINT, 
	outcome TEXT, 
	tracking TEXT, 
	PRIMARY KEY (id AUTOINCREMENT), 
	CONSTRAINT quests_status_check CHECK (status IN ('active', 'completed', 'abandoned', 'expired', 'void')), 
	UNIQUE (draft_id), 
	FOREIGN KEY(draft_id) REFERENCES drafts (id)
);
INSERT INTO "quests" VALUES(1,1,'ann','Captain','completed','{"task_type":"story","title":"A tale","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":2},{"action":"use","target":"Well","count":1}]}',200,'{"description":"As agreed.","get_dialogue":[{"name":"Captain","title":"","text":"Take draft-1.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}],"finish_dialogue":[{"name":"Captain","title":"","text":"Done with draft-1.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}]}','take draft-1. yes.','done with draft-1. yes.',1800000000,1,1800000000,'{"affinity":2,"affinity_level":"stranger","new_affinity_level":false,"level_reached":null,"chapter_reached":null,"story":null,"chosen":[]}','{"starts":[3,0],"have":[2,1],"clock":null,"due":null,"left":null,"campaign":""}');
INSERT INTO "quests" VALUES(2,2,'ann','Captain','active','{"task_type":"story","title":"Rats, then the pier","rewards":[{"item_name":"gold","count":200}],"finish_requirements":[],"finish_submit_items":[],"finish_contain_items":[],"get_npc":"Captain","finish_npc":"Captain","steps":[{"action":"defeat","target":"Rat","count":3},{"action":"visit","target":"Pier","count":1}],"in_order":true}',200,'{"description":"As agreed.","get_dialogue":[{"name":"Captain","title":"","text":"Take draft-2.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}],"finish_dialogue":[{"name":"Captain","title":"","text":"Done with draft-2.","emotion":""},{"name":"$PC","title":"$PC_TITLE","text":"Yes.","emotion":""}]}','take draft-2. yes.','done with draft-2. yes.',1800000000,1,NULL,NULL,'{"starts":[5],"have":[2,0],"clock":null,"due":null,"left":null,"campaign":""}');
CREATE TABLE relations (
	player TEXT NOT NULL, 
	npc TEXT NOT NULL, 
	affinity BIGINT CHECK (affinity BETWEEN 0 AND 100), 
	drafts_made BIGINT DEFAULT '0' NOT NULL, 
	refused_at BIGINT, day BIGINT DEFAULT '0' NOT NULL, value_granted BIGINT DEFAULT '0' NOT NULL, talk_quests_granted BIGINT DEFAULT '0' NOT NULL, affinity_granted BIGINT DEFAULT '0' NOT NULL, 
	PRIMARY KEY (player, npc)
);
INSERT INTO "relations" VALUES('ann','Captain',2,2,NULL,20833,400,0,2);
INSERT INTO "relations" VALUES('ann','Clerk',NULL,1,NULL,0,0,0,0);
CREATE TABLE rolls (
	campaign TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	player TEXT NOT NULL, 
	first_draw BIGINT NOT NULL, 
	next_draw BIGINT NOT NULL, 
	record TEXT NOT NULL, 
	at BIGINT NOT NULL, serial BIGINT, 
	PRIMARY KEY (campaign, number), 
	CHECK (number >= 1 AND first_draw >= 0 AND next_draw > first_draw), 
	FOREIGN KEY(campaign) REFERENCES campaigns (id)
);
INSERT INTO "rolls" VALUES('player:ann',1,'ann',0,1,'{"actor":"player:ann","check":{"bonuses":{},"dc":10,"advantage":"normal","naturals":true,"opposing_bonus":0,"system":"d20"},"about":{"attribute":"str","kind":"check"},"notes":[],"outcome":{"dice":[15],"kept":15,"verdict":"success","success":true,"bonuses":null,"total":15,"dc":10,"threshold":null,"achieved":null,"opposed":null}}',1800000000,1);
CREATE TABLE seats (
	player TEXT NOT NULL, 
	campaign TEXT NOT NULL, 
	sheet TEXT, 
	PRIMARY KEY (player), 
	CHECK (campaign = 'player:' || player OR substr(campaign, 1, 6) = 'table:')
);
INSERT INTO "seats" VALUES('ann','player:ann','{"name":"Wren","attributes":{},"skills":{"stealth":40},"stats":{},"armour":null}');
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
CREATE TABLE turn_queue (
	player TEXT NOT NULL, 
	ticket BIGINT NOT NULL, 
	expires_at BIGINT NOT NULL, 
	PRIMARY KEY (player, ticket)
);
CREATE TRIGGER ledger_no_update BEFORE update ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER ledger_no_delete BEFORE delete ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE UNIQUE INDEX events_numbered ON events (position) WHERE position IS NOT NULL;
CREATE UNIQUE INDEX events_waiting ON events (id) WHERE position IS NULL;
CREATE INDEX board_timers ON board_tasks (due_at, id) WHERE due_at IS NOT NULL;
CREATE INDEX board_holds ON board_tasks (holder, id) WHERE state = 'claimed';
CREATE INDEX board_listings_by_state ON board_listings (audience, state, template, (task_id + 1));
CREATE INDEX board_listings_by_state_guild ON board_listings (audience, state, template, guild, (task_id + 2));
CREATE INDEX board_listings_by_state_rarity ON board_listings (audience, state, template, rarity, (task_id + 3));
CREATE INDEX board_listings_by_state_guild_rarity ON board_listings (audience, state, template, guild, rarity, (task_id + 4));
CREATE INDEX seats_by_campaign ON seats (campaign);
CREATE INDEX rolls_by_player ON rolls (campaign, player, number);
CREATE UNIQUE INDEX one_pending_draft ON drafts (player, npc) WHERE status = 'pending';
CREATE INDEX quests_by_npc ON quests (player, npc, id);
CREATE INDEX quests_by_player ON quests (player, id);
CREATE INDEX quests_by_status ON quests (player, status, id);
CREATE INDEX open_purchases_by_payer ON purchases (payer, id) WHERE state IN ('pending', 'deposit_paid');
CREATE INDEX open_purchases_by_campaign ON purchases (campaign, id) WHERE state IN ('pending', 'deposit_paid');
CREATE UNIQUE INDEX one_pending_purchase ON purchases (payer, target, quantity, total, deposit) WHERE state = 'pending';
CREATE INDEX notices_by_audience ON notices (audience, id);
CREATE INDEX quests_by_npc_and_status ON quests (player, npc, status);
CREATE INDEX rolls_in_order ON rolls (serial);
CREATE INDEX rolls_of_player_in_order ON rolls (player, serial);
CREATE INDEX calls_in_order ON call_log (at_ms, id, player, npc, tool, draft_id);
CREATE INDEX calls_by_cause ON call_log (tool, causes, draft_id);
CREATE INDEX quests_of_all_by_status ON quests (status, id);
CREATE INDEX pending_drafts ON drafts (id) WHERE status = 'pending';
CREATE INDEX ledger_by_source ON ledger (source, id) WHERE source <> 'world';
CREATE INDEX ledger_by_target ON ledger (target, id) WHERE target <> 'world';
CREATE INDEX escrow_payouts ON ledger (id) WHERE substr(source, 1, 13) = 'escrow:board-';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('drafts',3);
INSERT INTO "sqlite_sequence" VALUES('quests',2);
INSERT INTO "sqlite_sequence" VALUES('purchases',0);
INSERT INTO "sqlite_sequence" VALUES('notices',6);
COMMIT;

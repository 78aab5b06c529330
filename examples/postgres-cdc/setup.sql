-- Run as a superuser on a server with wal_level=logical.
-- Then give the role a password: in psql, \password debezium
CREATE TABLE orders (id integer PRIMARY KEY, item text NOT NULL);
CREATE PUBLICATION cdc FOR TABLE orders;
CREATE ROLE debezium LOGIN REPLICATION;
GRANT SELECT ON orders TO debezium;

-- The tables and types of version 2. It is not released, so edit this file in place.

alter table pgmq._trunkline replica identity full;

"""What importers share: records that know their line, inline spans, tags and offsets."""

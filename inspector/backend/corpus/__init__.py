"""A folder of transcripts as one corpus."""

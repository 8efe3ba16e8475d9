"""What every other part needs: errors, limits, files, progress and worker processes."""

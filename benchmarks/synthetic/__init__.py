"""Synthetic inputs: rendered cabins, spoiled clips and photographs."""

"""ROUGE (Lin, 2004), with the numbers of ROUGE-1.5.5. Start at `scores.py`."""

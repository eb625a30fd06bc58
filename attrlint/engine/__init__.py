"""Run the rules over the inputs: the catalogue, parallel work and linking."""

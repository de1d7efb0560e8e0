"""Layouts, pyvis networks and plotly figures. Nothing here uses Streamlit."""

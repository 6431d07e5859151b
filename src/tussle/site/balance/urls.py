from django.urls import path

from tussle.site.balance import views

urlpatterns = [
    path("c/<slug:slug>/balance/", views.balance, name="balance"),
    path("c/<slug:slug>/balance/<int:number>/", views.report, name="balance-report"),
    path("c/<slug:slug>/balance/<int:number>/<str:name>", views.report_file, name="balance-file"),
]
